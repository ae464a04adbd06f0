import { skeletonOf } from '../html/skeleton.js';
import type { TagList, TagRange } from '../html/tag-list.js';
import { anchorOf } from './exact/anchor.js';
import type { Expression } from './expression.js';

export function defineRegion(
  page: TagList,
  picked: TagRange | { cells: readonly number[] },
  options: { name?: string; url?: string } = {},
): Expression {
  const range =
    'cells' in picked
      ? { start: Math.min(...picked.cells), end: page.end(Math.max(...picked.cells)) }
      : picked;
  return { version: 1, ...options, ...anchorOf(page, skeletonOf(page), range) };
}
