/** What a reader of the page would not see, as far as its markup tells. */
import type { TagList } from '../../html/tag-list.js';

const HIDING_STYLE = /(^|;)\s*(display\s*:\s*none|visibility\s*:\s*hidden)/i;

function isHidden(page: TagList, element: number): boolean {
  return page.attributes(element).some(({ name, value }) => {
    if (name === 'hidden') return value.toLowerCase() !== 'until-found';
    return name === 'style' && HIDING_STYLE.test(value);
  });
}

/** Pop-ups, and decoration that the page itself keeps from screen readers. */
function isClutter(page: TagList, element: number): boolean {
  if (page.name(element) === 'dialog') return page.attribute(element, 'open') === undefined;
  if (/^(alert)?dialog$/.test(page.attribute(element, 'role') ?? '')) return true;
  return page.attribute(element, 'aria-hidden') === 'true' && page.name(element) !== 'img';
}

/** For each index, the characters of text before it, less those of scripts and styles. */
export function textBefore(page: TagList): Uint32Array {
  const totals = new Uint32Array(page.length + 1);
  let total = 0;
  for (let at = 0; at < page.length; at++) {
    const counts = page.kind(at) === 'text' && !page.isBlank(at);
    if (counts && !/^(script|style|title)$/.test(page.name(page.parent(at))))
      total += page.text(at).trim().length;
    totals[at + 1] = total;
  }
  return totals;
}

/** Less text than this is no page's main content, however little else there is. */
const LEAST_CONTENT = 200;

/**
 * Tells which elements to leave out. Some pages hide all their content until a script reveals it, so an
 * element that holds most of the text always stays.
 */
export function hiddenElements(
  page: TagList,
  { clutter }: { clutter: boolean },
): (element: number) => boolean {
  let totals: Uint32Array | undefined;
  return (element) => {
    if (!isHidden(page, element) && !(clutter && isClutter(page, element))) return false;
    if (/^(html|body|main)$/.test(page.name(element))) return false;
    totals ??= textBefore(page);
    const held = (totals[page.end(element)] ?? 0) - (totals[element] ?? 0);
    return held < LEAST_CONTENT || held < 0.8 * (totals[page.length] ?? 0);
  };
}
