/** Rewrites every attribute that holds a URL. */
import type { Attribute, TagList } from '../../html/tag-list.js';
import { isHarmless, isWeb, resolveUrl, rewriteRefresh, type UrlUse, type UrlWriter } from '../links.js';
import { lazySourceOf, parseSourceSet, sourceSetOf } from '../source/image-source.js';
import { writeStyleUrls } from '../style-sheet.js';

export interface Addressing {
  readonly url: string;
  readonly base: string;
  readonly write: UrlWriter;
  /** Whether a URL that is not the web's, such as a bookmarklet, is left as it is rather than checked. */
  readonly trusted: boolean;
}

function useOf(page: TagList, element: number, attribute: string): UrlUse | undefined {
  const tag = page.name(element);
  switch (attribute) {
    case 'href':
    case 'xlink:href':
      if (tag === 'link') return /stylesheet/i.test(page.attribute(element, 'rel') ?? '') ? 'style' : 'image';
      if (tag === 'use') return 'frame';
      return tag === 'image' ? 'image' : 'link';
    case 'src':
      if (tag === 'iframe' || tag === 'frame') return 'frame';
      return tag === 'img' || tag === 'input' ? 'image' : 'media';
    case 'action':
    case 'formaction':
      return 'form';
    case 'poster':
    case 'background':
      return 'image';
    case 'cite':
      return 'link';
    default:
      return attribute === 'data' && tag === 'object' ? 'frame' : undefined;
  }
}

function writeAddress(address: string, use: UrlUse, addressing: Addressing): string | undefined {
  const { url, base, write, trusted } = addressing;
  if (use === 'form' && address.trim() === '') return write(new URL(url), use);
  if (address.startsWith('#') && use !== 'form' && (base === url || use !== 'link')) return address;
  const target = address.trim() === '' && use !== 'link' ? undefined : resolveUrl(address, base);
  if (trusted && !(target && isWeb(target))) return address;
  return target && isHarmless(target, use) ? write(target, use) : undefined;
}

function rewritten(
  page: TagList,
  element: number,
  { name, value }: Attribute,
  addressing: Addressing,
): string | undefined {
  const use = useOf(page, element, name);
  if (use) return writeAddress(value, use, addressing);
  if (name === 'srcset' || name === 'imagesrcset') {
    const candidates = parseSourceSet(value).flatMap(({ address, descriptor }) => {
      const written = writeAddress(address, 'image', addressing);
      return written ? [`${written} ${descriptor}`.trim()] : [];
    });
    return candidates.join(', ') || undefined;
  }
  if (name === 'style' || (page.isForeign(element) && value.includes('('))) {
    return writeStyleUrls(value, addressing.base, addressing.write);
  }
  if (name === 'content' && page.attribute(element, 'http-equiv')?.toLowerCase() === 'refresh') {
    return rewriteRefresh(value, addressing.base, addressing.write);
  }
  // A style sheet whose URLs are rewritten no longer has its hash.
  return name === 'integrity' && page.name(element) === 'link' ? undefined : value;
}

export function withUrlsWritten(
  page: TagList,
  element: number,
  attributes: readonly Attribute[],
  addressing: Addressing,
): Attribute[] {
  const written: Attribute[] = [];
  for (const attribute of attributes) {
    const value = rewritten(page, element, attribute, addressing);
    if (value !== undefined) written.push({ name: attribute.name, value });
  }
  return written;
}

/** With each of `changes` in the place of the attribute of its name. An undefined value removes it. */
export function withChanges(
  attributes: readonly Attribute[],
  changes: Readonly<Record<string, string | undefined>>,
): Attribute[] {
  const added = Object.entries(changes).flatMap(([name, value]) =>
    value === undefined ? [] : [{ name, value }],
  );
  return [...added, ...attributes.filter(({ name }) => !Object.hasOwn(changes, name))];
}

/** The attributes of an `img` or `source` as the page's lazy loader would have left them. */
export function loadedAttributes(page: TagList, element: number): Attribute[] {
  const candidates = sourceSetOf(page, element).map(({ address, descriptor }) => `${address} ${descriptor}`);
  const attributes = page.attributes(element).filter(({ name }) => !name.startsWith('data-'));
  return withChanges(attributes, {
    src: lazySourceOf(page, element),
    srcset: candidates.join(', ') || undefined,
    // Such a class usually keeps the image invisible until it has loaded.
    class: page.attribute(element, 'class')?.replace(/(?<=^|\s)lazy(load)?(?=\s|$)/g, 'lazyloaded'),
  });
}
