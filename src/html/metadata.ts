import { ancestorsOf, rangeOf, type TagList } from './tag-list.js';
import { textOf } from './text-buffer.js';

function elementsNamed(page: TagList, name: string): number[] {
  const inTemplate = (at: number): boolean =>
    ancestorsOf(page, at).some((up) => page.name(up) === 'template');
  return page.named(name).filter((at) => !page.isForeign(at) && !inTemplate(at));
}

/** Empty when the page has none. */
export function titleOf(page: TagList): string {
  const [title] = elementsNamed(page, 'title');
  return title === undefined ? '' : textOf(page, rangeOf(page, title));
}

/** The language of a node, or of the page, as its nearest `lang` attribute gives it. */
export function languageOf(page: TagList, index = 0): string | undefined {
  for (let at = index; at >= 0; at = page.parent(at)) {
    const language = (page.attribute(at, 'lang') ?? page.attribute(at, 'xml:lang'))?.trim();
    if (language) return language;
  }
  return undefined;
}

/** What the page's relative URLs are resolved against: its `<base>`, or else its own URL. */
export function baseUrlOf(page: TagList, url: string): string {
  const href = elementsNamed(page, 'base')
    .map((at) => page.attribute(at, 'href'))
    .find((value) => value !== undefined);
  const base = href === undefined ? null : URL.parse(href, URL.canParse(url) ? url : undefined);
  return base && base.protocol !== 'data:' && base.protocol !== 'javascript:' ? base.href : url;
}
