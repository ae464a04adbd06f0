import { nameSet, SILENT_ELEMENTS, VOID_ELEMENTS } from './elements.js';
import { countBelow } from './sorted.js';
import type { TagList, TagRange } from './tag-list.js';

/** Tags that come and go as a page's words are edited. All of SVG and MathML counts too. */
export const VOLATILE_TAGS = nameSet(`
  a abbr acronym address applet area b basefont bdo big blockquote br center cite code col colgroup del dfn
  div em font frame frameset head hr i img ins isindex kbd link map menu object optgroup param q s samp script
  small span strike strong style sub sup tbody tfoot thead tt u var
  audio bdi canvas data embed iframe mark meta meter nobr noscript output picture progress rb rp rt rtc ruby
  slot source template time track video wbr`);

/** The tag list without its volatile tags. */
export interface Skeleton {
  /** `<td>`, `</td>`, `TXT`, or `TXT+` for texts side by side. A void element has no close item. */
  readonly items: readonly string[];
  /** The first and last tag-list index of each item. They differ only for `TXT+`. */
  readonly starts: readonly number[];
  readonly ends: readonly number[];
  /** The tag-list range of the items [from, to). */
  toRange(from: number, to: number): TagRange;
  /** The items [from, to) that a tag-list range touches. With none, both name the item after it. */
  itemsIn(range: TagRange): { from: number; to: number };
}

export function skeletonOf(page: TagList, range: TagRange = { start: 0, end: page.length - 1 }): Skeleton {
  const items: string[] = [];
  const starts: number[] = [];
  const ends: number[] = [];
  const spellings = new Map<string, { open: string; close: string | undefined } | null>();
  let afterText = false;

  function add(item: string, at: number): void {
    items.push(item);
    starts.push(at);
    ends.push(at);
    afterText = item === 'TXT';
  }

  for (let at = range.start; at <= range.end; at++) {
    const kind = page.kind(at);
    if (kind === 'text') {
      if (page.isBlank(at)) continue;
      if (afterText) {
        items[items.length - 1] = 'TXT+';
        ends[ends.length - 1] = at;
      } else add('TXT', at);
      continue;
    }
    const name = page.name(at);
    let spelling = spellings.get(name);
    if (spelling === undefined) {
      const close = VOID_ELEMENTS.has(name) ? undefined : `</${name}>`;
      spelling = VOLATILE_TAGS.has(name) ? null : { open: `<${name}>`, close };
      spellings.set(name, spelling);
    }
    const item = page.isForeign(at) ? undefined : spelling?.[kind];
    if (item) add(item, at);
    else if (name === 'iframe' || SILENT_ELEMENTS.has(name)) at = page.end(at);
  }

  return {
    items,
    starts,
    ends,
    toRange: (from, to) => ({ start: starts[from] ?? 0, end: ends[to - 1] ?? 0 }),
    itemsIn: ({ start, end }) => ({ from: countBelow(ends, start), to: countBelow(starts, end + 1) }),
  };
}
