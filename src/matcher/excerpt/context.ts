import { BLOCK_ELEMENTS, nameSet } from '../../html/elements.js';
import { ancestorsOf, type TagList, type TagRange } from '../../html/tag-list.js';

/** Elements that make sense only inside their parent. */
const DEPENDENT = nameSet(`
  td th tr tbody thead tfoot caption col colgroup li dt dd option optgroup summary legend figcaption
  rt rp source track area`);
const ITEMS = nameSet('td th li dt dd');
const PREFORMATTED = nameSet('pre listing xmp plaintext');

function needsParent(page: TagList, node: number): boolean {
  const name = page.name(node);
  if (page.isForeign(node)) return page.isForeign(page.parent(node));
  return DEPENDENT.has(name) || (name === 'div' && page.name(page.parent(node)) === 'dl');
}

function hasTextOutside(page: TagList, element: number, range: TagRange): boolean {
  const isWords = (at: number): boolean => page.kind(at) === 'text' && !page.isBlank(at);
  for (let at = range.start - 1; at > element; at--) if (isWords(at)) return true;
  for (let at = range.end + 1; at < page.end(element); at++) if (isWords(at)) return true;
  return false;
}

/** The first node of the range, or its ancestor, among the children of `parent`; a tag rather than a text. */
function leadingChild(page: TagList, parent: number, range: TagRange): number {
  let child = range.start;
  while (page.parent(child) !== parent) child = page.parent(child);
  return page.isBlank(child) && child < range.end ? child + 1 : child;
}

/**
 * The open tags to write before a range, outermost first: those that it closes, and of those around it, the
 * ones that give it meaning. Words keep their link, emphasis and paragraph; a cell gets its row and table.
 * The boxes of the page's layout are left behind. `form` is kept wherever it is among the ancestors.
 */
export function contextOf(page: TagList, range: TagRange, form: number | undefined): number[] {
  const ancestors = ancestorsOf(page, range.start);
  const around = ancestors.filter((element) => page.end(element) > range.end);
  const kept = ancestors.filter((element) => page.end(element) <= range.end);
  if (page.kind(range.start) === 'close') kept.unshift(page.start(range.start));

  const [innermost] = around;
  if (innermost === undefined) return kept.reverse();
  const child = leadingChild(page, innermost, range);
  let inLine = !BLOCK_ELEMENTS.has(page.name(child));
  let isNeeded = needsParent(page, child);
  let inItem = ITEMS.has(page.name(child)) || isNeeded;
  for (const element of around) {
    const name = page.name(element);
    if (name === 'body' || name === 'html') break;
    const fillsItem = !inItem && ITEMS.has(name) && !hasTextOutside(page, element, range);
    const isLink = name === 'a' && page.attribute(element, 'href') !== undefined;
    const keep: boolean = inLine || isNeeded || fillsItem;
    if (keep || isLink || element === form || PREFORMATTED.has(name)) kept.push(element);
    inLine &&= !BLOCK_ELEMENTS.has(name);
    isNeeded = keep && needsParent(page, element);
    inItem ||= ITEMS.has(name);
  }
  return kept.reverse();
}

/** The columns before the cell in which a range starts, when it runs on into later rows. */
export function columnsSkipped(page: TagList, row: number, range: TagRange): number {
  if (page.end(row) >= range.end) return 0;
  let columns = 0;
  for (let cell = row + 1; page.end(cell) < range.start; cell = page.end(cell) + 1) {
    if (ITEMS.has(page.name(cell)))
      columns += Number.parseInt(page.attribute(cell, 'colspan') ?? '', 10) || 1;
  }
  return columns;
}

/** The direction of writing that a node inherits. */
export function directionAround(page: TagList, node: number): string | undefined {
  for (let at = page.parent(node); at >= 0; at = page.parent(at)) {
    const direction = page.attribute(at, 'dir');
    if (direction) return direction.toLowerCase();
  }
  return undefined;
}
