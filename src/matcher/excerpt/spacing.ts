import { nameSet } from '../../html/elements.js';
import type { TagList } from '../../html/tag-list.js';

/** Inline elements that style sheets often turn into separate boxes. */
const BOXES = nameSet('a span time label strong small button');

/** The text next to a node in one direction, past a few tags. */
function textBeside(page: TagList, node: number, step: number): string {
  for (let at = node + step, tags = 0; tags < 8 && at > 0 && at < page.length; at += step, tags++) {
    if (page.kind(at) === 'text') return page.text(at);
  }
  return '';
}

/**
 * Whether an element would run into the one before it, as in `<span>Politics</span><span>Vote today</span>`.
 * Only the page's style sheet kept those apart. A word or a figure that is split over tags stays whole.
 */
export function needsSpace(page: TagList, element: number): boolean {
  const before = element - 1;
  if (before < 0 || page.kind(before) !== 'close') return false;
  if (!BOXES.has(page.name(element)) || !BOXES.has(page.name(before))) return false;
  if (page.name(element) === 'a' && page.name(before) === 'a') return true;
  const seam = `${textBeside(page, element, -1).slice(-2)}|${textBeside(page, element, 1).slice(0, 2)}`;
  return /\S[\p{L}\d.:!?"“”)]\|[\p{Lu}„“"]\S|\p{Ll}{2}\|\d|\d\|\p{L}{2}/u.test(seam);
}
