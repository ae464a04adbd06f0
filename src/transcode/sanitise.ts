/** Makes foreign markup safe to show on the portal's origin. */
import { parseHtml } from '../html/parse.js';
import type { TagList } from '../html/tag-list.js';
import type { Look } from './html5/allowed.js';
import { doctypeOf, writeHtml } from './html5/write.js';
import { type Links, type UrlWriter, writeUrl } from './links.js';
import { withoutScripting } from './source/noscript.js';

export interface SanitiseOptions {
  /** What relative URLs are resolved against. */
  readonly url: string;
  readonly links?: Links;
  /** Takes the place of `links`. It is asked only about URLs that can run no script. */
  readonly rewrite?: UrlWriter;
  readonly images?: 'keep' | 'shrink' | 'off';
  /** Give the content of the body alone. */
  readonly fragment?: boolean;
  /** By default `keep` for a page, and `inline` for a fragment. */
  readonly look?: Look;
  readonly formFields?: Readonly<Record<string, string>>;
}

export function sanitise(page: TagList, options: SanitiseOptions): string {
  const { url, links = {}, fragment = false, look = fragment ? 'inline' : 'keep', formFields } = options;
  const html = writeHtml(withoutScripting(page), {
    url,
    write: options.rewrite ?? ((target) => writeUrl(target, links)),
    allowance: { look, fragment },
    altTextOnly: options.images === 'off',
    formFields,
  });
  return fragment ? html : doctypeOf(page) + html;
}

export function sanitiseFragment(html: string, options: Omit<SanitiseOptions, 'fragment'>): string {
  return sanitise(parseHtml(`<!DOCTYPE html><body>${html}`, { scripting: false }), {
    ...options,
    fragment: true,
  });
}

const NAMESPACES = '<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"';

/** An SVG file, read by the HTML parser, as XML again. Empty when it has no `svg` element. */
export function sanitiseSvg(
  page: TagList,
  { url, links = {} }: Pick<SanitiseOptions, 'url' | 'links'>,
): string {
  const [root] = page.named('svg');
  if (root === undefined) return '';
  const write: UrlWriter = (target) => writeUrl(target, links);
  return writeHtml(page, { url, write, root, allowance: { look: 'keep', fragment: false } }).replace(
    /^<svg[^>]*/,
    (tag) => NAMESPACES + tag.slice('<svg'.length).replace(/ xmlns="[^"]*"/, ''),
  );
}
