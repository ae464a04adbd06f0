import { matcherFor } from '../../html/select.js';
import { countBelow } from '../../html/sorted.js';
import { ancestorsOf, type TagList, type TagRange } from '../../html/tag-list.js';
import { textOf } from '../../html/text-buffer.js';
import { directionAround } from './context.js';
import { createWriter } from './writer.js';

export interface ExcerptOptions {
  /** The page's URL. */
  url: string;
  /** Selectors of elements to drop from inside the ranges. */
  remove?: readonly string[];
  /** Where a link to a part of the page that is not served should lead. By default `url`. */
  fullPageUrl?: string;
}

export interface Excerpt {
  /** Balanced markup with its context restored, absolute URLs and no script. */
  html: string;
  text: string;
}

/** The ranges in their own order, less what another of them already covers. */
function withoutOverlaps(ranges: readonly TagRange[]): TagRange[] {
  const parts = ranges.map((range) => ({ ...range }));
  let covered = -1;
  for (const part of parts.toSorted((a, b) => a.start - b.start || b.end - a.end)) {
    part.start = Math.max(part.start, covered + 1);
    covered = Math.max(covered, part.end);
  }
  return parts.filter(({ start, end }) => start <= end);
}

/** The parts of a range that are left when the elements that match are taken out. */
function remainsOf(page: TagList, range: TagRange, isRemoved: (element: number) => boolean): TagRange[] {
  const parts: TagRange[] = [];
  const cutInto = ancestorsOf(page, range.start).findLast((at) => page.end(at) <= range.end && isRemoved(at));
  let start = cutInto === undefined ? range.start : page.end(cutInto) + 1;
  for (let at = start; at <= range.end; at++) {
    if (page.kind(at) !== 'open' || !isRemoved(at)) continue;
    parts.push({ start, end: at - 1 });
    at = page.end(at);
    start = at + 1;
  }
  parts.push({ start, end: range.end });
  return parts.filter((part) => part.start <= part.end);
}

/** The ranges of a page, in the order given, as markup that can stand alone and as text. */
export function excerpt(page: TagList, ranges: readonly TagRange[], options: ExcerptOptions): Excerpt {
  const removals = (options.remove ?? []).map((css) => matcherFor(page, css));
  const isRemoved = (element: number): boolean => removals.some((matches) => matches(element));
  const regions = withoutOverlaps(ranges).map((range) => ({
    range,
    parts: remainsOf(page, range, isRemoved),
  }));
  const served = regions.flatMap(({ parts }) => parts);
  const inOrder = served.toSorted((a, b) => a.start - b.start);
  const starts = inOrder.map(({ start }) => start);

  const writer = createWriter(page, {
    url: options.url,
    fullPageUrl: options.fullPageUrl?.replace(/#.*/s, ''),
    isLeftOut: (node) => node > (inOrder[countBelow(starts, node + 1) - 1]?.end ?? -1),
  });
  for (const { range, parts } of regions) {
    if (parts[0]) writer.write({ start: parts[0].start, end: range.end });
  }
  const html = writer.finish();
  const isRightToLeft = served[0] && directionAround(page, served[0].start) === 'rtl';
  return {
    html: isRightToLeft ? `<div dir="rtl">${html}</div>` : html,
    text: served
      .map((part) => textOf(page, part))
      .filter(Boolean)
      .join(' '),
  };
}
