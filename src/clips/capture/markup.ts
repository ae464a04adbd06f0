import { nameSet } from '../../html/elements.js';
import { endTag, escapedText, startTag } from '../../html/serialize.js';
import type { TagList } from '../../html/tag-list.js';
import { type Attributes, portableAttributes, reveal } from '../../matcher/excerpt/attributes.js';
import { createNumbering } from '../../matcher/excerpt/numbering.js';
import { fallbackImage, sizeIcon } from '../../matcher/excerpt/pictures.js';
import { createReferences } from '../../matcher/excerpt/references.js';
import type { Urls } from '../../matcher/excerpt/urls.js';
import { type RegionNode, subtreeOf } from './region-tree.js';
import { isKeptElement } from './sanitise.js';

/** Around the region, these would draw a box, a bullet or an indent of their own. */
const BOXED = nameSet(
  'table thead tbody tfoot tr td th caption ul ol li dl dd blockquote figure fieldset details',
);

const PICTURES = new Map(Object.entries({ img: 'src', video: 'poster', image: 'href' }));

interface Options {
  readonly page: TagList;
  readonly urls: Urls;
  readonly classes?: ReadonlyMap<number, string>;
  /** Attributes to set on an element, beyond those that any excerpt keeps. */
  own(at: number): Iterable<[string, string]>;
  /** Drawings from other files that the region uses. */
  readonly definitions?: string;
}

/** The picture that an element shows, with lazy loading undone. A video is its poster. */
export function imageOf(page: TagList, at: number, urls: Urls): string | undefined {
  const source = PICTURES.get(page.name(at));
  if (source === undefined) return undefined;
  let next = page.end(at) + 1;
  while (page.isBlank(next)) next += 1;
  const fallback = source === 'src' && page.name(next) === 'noscript' && fallbackImage(page, next, urls);
  const attributes = fallback || portableAttributes(page, at, urls);
  return attributes.get(source) ?? attributes.get(`xlink:${source}`);
}

/** What goes inside `body`. It is not yet sanitised. */
export function markupOf(root: RegionNode, options: Options): string {
  const { page, urls, classes, own } = options;
  const numbering = createNumbering(page);
  const references = createReferences(page, urls.self, urls.self);

  function attributesOf({ index, role, children }: RegionNode): Attributes {
    const name = page.name(index);
    const attributes: Attributes = new Map([...portableAttributes(page, index, urls), ...own(index)]);
    if (role === 'context')
      for (const key of attributes.keys()) if (!/^(lang|dir|href|color)$/.test(key)) attributes.delete(key);
    if (role === 'frame') reveal(name, attributes);
    if (name === 'ol') numbering.openList(index, children[0]?.index ?? index, attributes);
    if (name === 'li') numbering.openItem(index, attributes);
    if (name === 'svg' && !classes?.has(index)) sizeIcon(page, index, attributes);
    if (name === 'video' || name === 'img') attributes.set('src', imageOf(page, index, urls) ?? '');
    references.note(name, attributes, page.isForeign(index));
    return attributes.set('class', classes?.get(index) ?? '');
  }

  function nameOf({ index, role }: RegionNode): string {
    const name = page.name(index);
    if (name === 'video') return 'img';
    if (name === 'form' || name === 'dialog' || (role === 'context' && BOXED.has(name))) return 'div';
    return isKeptElement(name) || page.isForeign(index) ? name : 'span';
  }

  function write(node: RegionNode): string {
    const { index, children } = node;
    if (page.kind(index) === 'text') return escapedText(page, index);
    const original = page.name(index);
    if (original === 'input' && page.attribute(index, 'type')?.toLowerCase() === 'hidden') return '';
    if (index === 0 || original === 'body') return children.map(write).join('');
    const name = nameOf(node);
    const tag = startTag(
      name,
      [...attributesOf(node)].map(([key, value]) => ({ name: key, value })),
    );
    if (name === 'img' || endTag(page, index) === '') return name === 'span' ? '' : tag;
    return `${tag}${children.map(write).join('')}</${name}>`;
  }

  const html = write(root);
  const symbols = references.missing().filter((at) => page.isForeign(at));
  const definitions = symbols.map((at) => write(subtreeOf(page, at))).join('') + (options.definitions ?? '');
  return definitions ? `${html}<svg width="0" height="0"><defs>${definitions}</defs></svg>` : html;
}
