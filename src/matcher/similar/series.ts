/** Siblings of one kind, such as a list's items: a region made of them grows and shrinks. */
import type { TagList } from '../../html/tag-list.js';
import type { Box, Span } from '../survey/outline.js';
import { classOf, kindOf, type Survey } from '../survey/survey.js';
import { isName, type Portrait } from './portrait.js';

/** Whether two siblings are items of one series: the same tag, and for a plain box the same first class. */
export function areAkin(page: TagList, one: Box, other: Box | undefined): boolean {
  const kind = kindOf(page, one);
  if (!other || kind !== kindOf(page, other)) return false;
  return kind !== 'box' || classOf(page, one) === classOf(page, other);
}

/** Whether a run cuts no series at either end. */
export function isWhole(page: TagList, { first, last }: Span): boolean {
  return !areAkin(page, first, first.previous) && !areAkin(page, last, last.next);
}

/** Whether a box is marked as the region's items were, and not as the region itself. */
export function isItem(survey: Survey, { clues, parts }: Portrait, box: Box): boolean {
  const marks = survey.tokens('marks', box);
  const own = parts === 1 ? (clues.own ?? []) : [];
  return (clues.children ?? []).some(
    ({ token }) =>
      (isName(token) || token === 'li' || token === 'tr') &&
      marks.includes(token) &&
      !own.some((clue) => clue.token === token),
  );
}

/** Whether a list is down to one item, and so has become one box with it. */
export function isOneItem(survey: Survey, portrait: Portrait, span: Span): boolean {
  const hasShrunk = span.first === span.last && survey.sizeOf(span) * 1.5 < portrait.size;
  return hasShrunk && (portrait.whole === true || isItem(survey, portrait, span.first));
}
