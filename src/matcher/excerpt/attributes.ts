import { nameSet } from '../../html/elements.js';
import type { TagList } from '../../html/tag-list.js';
import type { Urls } from './urls.js';

export type Attributes = Map<string, string>;

/** What still means something once a page's scripts and style sheets are gone. */
const KEPT = nameSet(`
  abbr accept accept-charset accesskey align allowfullscreen alt aria-hidden aria-label autocomplete bgcolor
  border checked class color cols colspan controls coords datetime dir dirname disabled download enctype for
  formenctype formmethod formnovalidate headers height hidden high hreflang id inputmode ismap kind label lang
  list loading loop low max maxlength media method min minlength multiple muted name novalidate open optimum
  pattern placeholder readonly referrerpolicy rel required reversed role rows rowspan sandbox scope selected
  shape size sizes span srclang start step title type usemap valign value width wrap`);

const LINKS = nameSet('href xlink:href action formaction cite');
const IMAGES = nameSet('src poster');

/** Where lazy loaders keep the real source until a script swaps it in. */
const LAZY = {
  src: ['data-src', 'data-lazy-src', 'data-original', 'data-lazy', 'data-original-src'],
  srcset: ['data-srcset', 'data-lazy-srcset', 'data-original-set'],
};
const LOADED_LAZILY = nameSet('img source iframe video audio');

/** Styles that say something of the words. Those that place a box only make sense in the full page. */
const KEPT_STYLE =
  /^((color|background(-\w+)?|font-(weight|style|variant)|text-(align|decoration|transform)|white-space|vertical-align|list-style(-type)?|direction|border(-[a-z]+)?|fill(-\w+)?|stroke(-\w+)?|stop-\w+)\s*:|display\s*:\s*none|visibility\s*:\s*hidden)/i;
const DECLARATION = /(?:[^;"'(]|"[^"]*"|'[^']*'|\([^()]*\)|\()+/g;
const CSS_URL = /url\(\s*(?:"([^"]*)"|'([^']*)'|([^()\s]*))\s*\)/gi;

function portableStyle(style: string, urls: Urls): string | undefined {
  const kept = (style.match(DECLARATION) ?? [])
    .map((declaration) => declaration.trim())
    .filter((declaration) => KEPT_STYLE.test(declaration) && !/var\(|expression\(/i.test(declaration))
    .join(';')
    .replace(CSS_URL, (whole, double?: string, single?: string, bare?: string) => {
      const value = double ?? single ?? bare ?? '';
      if (value.startsWith('#')) return whole;
      const resolved = urls.image(value);
      return resolved ? `url('${resolved.replace(/['\\]/g, '\\$&')}')` : 'none';
    });
  return kept || undefined;
}

function htmlValue(name: string, value: string, urls: Urls): string | undefined {
  if (KEPT.has(name)) return value;
  if (name === 'style') return portableStyle(value, urls);
  if (name === 'srcset') return urls.srcset(value);
  if (name.endsWith('action') && value === '') return urls.self;
  if (LINKS.has(name)) return urls.link(value);
  return IMAGES.has(name) ? urls.image(value) : undefined;
}

/** SVG and MathML draw with their attributes, so all stay that cannot run a script. */
function foreignValue(element: string, name: string, value: string, urls: Urls): string | undefined {
  if (name.endsWith('href') && value.startsWith('#')) return value;
  if (name.endsWith('href') && element === 'image') return urls.image(value);
  if (name === 'style' || name === 'srcset' || LINKS.has(name) || IMAGES.has(name)) {
    return htmlValue(name, value, urls);
  }
  return /^(?!on|data-|srcdoc|xml:base)[a-z][\w:-]*$/i.test(name) ? value : undefined;
}

function loadEagerly(page: TagList, element: number, attributes: Attributes, urls: Urls): void {
  const lazy = (names: string[]): string | undefined =>
    names
      .map((name) => page.attribute(element, name))
      .find((value) => value && /^(?!.*[{}]).*[./]/s.test(value));
  const src = urls.image(lazy(LAZY.src) ?? '');
  const srcset = urls.srcset(lazy(LAZY.srcset) ?? '');
  if (src) attributes.set('src', src);
  if (srcset) attributes.set('srcset', srcset);
  else if (src && attributes.get('srcset')?.startsWith('data:')) attributes.delete('srcset');
  // Old browsers know only `src`.
  const first = attributes.get('srcset')?.split(/,? /, 1)[0];
  if (first && page.name(element) === 'img' && (attributes.get('src') ?? 'data:').startsWith('data:')) {
    attributes.set('src', first);
  }
}

/** An element's attributes as they must be for it to work away from its page, with no script. */
export function portableAttributes(page: TagList, element: number, urls: Urls): Attributes {
  const attributes: Attributes = new Map();
  const tag = page.name(element);
  const isForeign = page.isForeign(element);
  for (const { name, value } of page.attributes(element)) {
    const kept = isForeign ? foreignValue(tag, name, value, urls) : htmlValue(name, value, urls);
    if (kept !== undefined) attributes.set(name, kept);
  }
  if (LOADED_LAZILY.has(tag)) loadEagerly(page, element, attributes, urls);
  if (tag !== 'img' && attributes.get('src')?.startsWith('data:')) attributes.delete('src');
  if (tag === 'video' || tag === 'audio') attributes.set('controls', '');
  return attributes;
}

/** Undoes the hiding of an element that was picked, or that holds what was. */
export function reveal(name: string, attributes: Attributes): void {
  attributes.delete('hidden');
  attributes.delete('aria-hidden');
  if (name === 'details' || name === 'dialog') attributes.set('open', '');
  const style = attributes.get('style')?.replace(/(^|;)(display|visibility)\s*:[^;]*/gi, '');
  if (style) attributes.set('style', style);
  else attributes.delete('style');
}
