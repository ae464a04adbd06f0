import { select } from '../html/select.js';
import { skeletonOf } from '../html/skeleton.js';
import { rangeOf, type TagList, type TagRange } from '../html/tag-list.js';
import { findByText, nearest, skeletonMatches } from './exact/anchor.js';
import type { Region } from './expression.js';
import { findPasted } from './paste/find-pasted.js';
import { joinMatches, type Match, type MatchMethod, NOT_FOUND, type RegionMatch } from './result.js';

export interface FindOptions {
  readonly method?: 'auto' | 'exact';
  /** What an earlier match of the same regions returned. Anything else is ignored. */
  readonly memory?: unknown;
  /** False skips the work of learning, and returns no memory. */
  readonly learn?: boolean;
  readonly explain?: boolean;
  /** For each region, what a browser shows today in the rectangle where it was picked. */
  readonly atRect?: readonly (TagRange | undefined)[];
}

function matchOf(method: MatchMethod, ranges: readonly TagRange[]): RegionMatch {
  return ranges.length ? { status: 'found', method, repaired: false, confidence: 1, ranges } : NOT_FOUND;
}

function findRegion(page: TagList, region: Region): RegionMatch {
  if ('selector' in region) {
    return matchOf(
      'selector',
      select(page, region.selector).map((at) => rangeOf(page, at)),
    );
  }
  if ('text' in region) return matchOf('text', findPasted(page, region.text).slice(0, 1));
  const same = findByText(page, region.expression);
  if (same) return matchOf('text', [same]);
  const range = nearest(skeletonMatches(skeletonOf(page), region.expression), region.expression);
  return matchOf('skeleton', range ? [range] : []);
}

export function findRegions(page: TagList, regions: readonly Region[], _options: FindOptions = {}): Match {
  const matches = regions.map((region) => findRegion(page, region));
  return { ...joinMatches(matches), regions: matches };
}
