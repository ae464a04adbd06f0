import { nameSet, VOID_ELEMENTS } from '../../html/elements.js';
import { startTag } from '../../html/serialize.js';
import type { TagList } from '../../html/tag-list.js';
import type { Attributes } from './attributes.js';

/** Left out with all that they hold: they run scripts, restyle the page, or are never shown. */
export const DROPPED = nameSet(`
  script style noscript template head title base link meta embed param noembed noframes frameset frame
  set animate animateMotion animateTransform handler listener`);

/** Only what they hold is written. */
const UNWRAPPED = nameSet('html object applet slot');

const RENAMED: ReadonlyMap<string, string> = new Map([
  ['body', 'div'],
  ['main', 'div'],
  ['xmp', 'pre'],
  ['listing', 'pre'],
  ['plaintext', 'pre'],
]);

/** The name under which an element is written, or nothing when its tags are left out. */
export function writtenName(page: TagList, element: number): string | undefined {
  const name = page.name(element);
  if (UNWRAPPED.has(name) || DROPPED.has(name) || !/^[a-z][\w-]*$/i.test(name)) return undefined;
  return RENAMED.get(name) ?? name;
}

export function openTag(name: string, attributes: Attributes): string {
  return startTag(
    name,
    Array.from(attributes, ([name, value]) => ({ name, value })),
  );
}

export function closeTag(name: string | undefined): string {
  return name === undefined || VOID_ELEMENTS.has(name) ? '' : `</${name}>`;
}
