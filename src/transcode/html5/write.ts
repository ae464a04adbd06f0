/**
 * Writes a page again as HTML5, with its URLs rewritten and, if asked, sanitised. Sanitised output has `<`
 * escaped in every text, attribute and style sheet, so however a browser parses it, it holds no tags but
 * those that were allowed here.
 */
import { escapeMarkup } from '../../base/escape.js';
import { VOID_ELEMENTS } from '../../html/elements.js';
import { baseUrlOf } from '../../html/metadata.js';
import { escapedText, serializeNode, startTag } from '../../html/serialize.js';
import type { Attribute, TagList } from '../../html/tag-list.js';
import type { UrlWriter } from '../links.js';
import { hiddenElements } from '../source/hidden.js';
import { repeatsLazyImage } from '../source/noscript.js';
import { writeStyleUrls } from '../style-sheet.js';
import { type Allowance, allowedName, isAllowed } from './allowed.js';
import { type Addressing, loadedAttributes, withChanges, withUrlsWritten } from './attributes.js';

export interface WriteOptions {
  readonly url: string;
  readonly write: UrlWriter;
  /** Without it the page is trusted, and keeps all that it has. */
  readonly allowance?: Allowance;
  readonly altTextOnly?: boolean;
  readonly formFields?: Readonly<Record<string, string>>;
  /** The charset in which forms are to be posted, when that is not UTF-8. */
  readonly formCharset?: string;
  /** Trusted markup for the end of the head, and for the start of the body. */
  readonly head?: string;
  readonly header?: string;
  /** The element to write; by default the whole page. */
  readonly root?: number;
}

/** A page that a browser lays out in quirks mode must stay so. */
export function doctypeOf(page: TagList): string {
  return page.quirks ? '' : '<!DOCTYPE html>';
}

function hiddenFields(fields: Readonly<Record<string, string>> = {}): string {
  return Object.entries(fields)
    .map(([name, value]) => startTag('input', withChanges([], { type: 'hidden', name, value })))
    .join('');
}

export function writeHtml(page: TagList, options: WriteOptions): string {
  const { url, write, allowance, altTextOnly, head = '', header = '', root = 0 } = options;
  const addressing: Addressing = { url, base: baseUrlOf(page, url), write, trusted: !allowance };
  const isHidden = allowance?.look === 'none' ? hiddenElements(page, { clutter: false }) : undefined;
  const fields = hiddenFields(options.formFields);

  function nameOf(element: number): string | undefined {
    const name = page.name(element);
    if (altTextOnly && name === 'source' && page.name(page.parent(element)) === 'picture') return undefined;
    // Root-relative URLs that we write must not be resolved against another site.
    if (name === 'base' && URL.parse(addressing.base)?.origin !== URL.parse(url)?.origin) return undefined;
    if (!allowance) return name;
    if (name === 'noscript' && repeatsLazyImage(page, element)) return undefined;
    // A hidden control is still posted with its form.
    if (name !== 'input' && !page.isForeign(element) && isHidden?.(element)) return undefined;
    return allowedName(page, element, allowance);
  }

  function attributesOf(element: number, name: string): Attribute[] {
    let attributes = page.attributes(element);
    if (allowance && (name === 'img' || name === 'source')) attributes = loadedAttributes(page, element);
    if (name === 'form') {
      attributes = withChanges(attributes, {
        action: page.attribute(element, 'action') ?? '',
        'accept-charset': page.attribute(element, 'accept-charset') ?? options.formCharset,
      });
    }
    if (allowance)
      attributes = attributes.filter((attribute) => isAllowed(page, element, attribute, allowance));
    return withUrlsWritten(page, element, attributes, addressing);
  }

  function textAt(index: number): string {
    const parent = page.parent(index);
    if (page.name(parent) === 'style') {
      const css = writeStyleUrls(page.text(index), addressing.base, write);
      // A media query may compare with "<", which starts no tag before a space or "=".
      return page.isForeign(parent) ? escapeMarkup(css) : css.replace(/<(?![\s=\d])/g, '\\3c ');
    }
    if (!allowance) return serializeNode(page, index);
    return page.name(parent) === 'iframe' ? '' : escapedText(page, index);
  }

  let html = '';
  const endTags: string[] = [];
  for (let at = root; at <= page.end(root); at++) {
    const kind = page.kind(at);
    if (kind !== 'open') {
      html += kind === 'text' ? textAt(at) : endTags.pop();
      continue;
    }
    const name = nameOf(at);
    if (name === undefined || (name === 'img' && altTextOnly)) {
      if (name) html += escapeMarkup(page.attribute(at, 'alt') ?? '');
      at = page.end(at);
      continue;
    }
    const isVoid = !name || (VOID_ELEMENTS.has(name) && !page.isForeign(at));
    endTags.push(isVoid ? '' : `${name === 'head' ? head : ''}</${name}>`);
    if (name) html += startTag(name, attributesOf(at, name));
    if (name === 'body') html += header;
    if (name === 'form') html += fields;
  }
  return html;
}
