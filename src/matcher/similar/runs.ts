/** Regions that are not one box: siblings side by side, or a stretch that starts or ends inside one. */
import type { TagList } from '../../html/tag-list.js';
import { type Box, elementsOf, type Span } from '../survey/outline.js';
import { kindOf, type Survey } from '../survey/survey.js';
import type { Judge } from './judge.js';
import type { Portrait } from './portrait.js';

/** Every end is tried up to this many siblings on; past that, only those with something to recommend them. */
const NEAR_ENDS = 24;
const FAR_ENDS = 12;

function classOf(page: TagList, box: Box): string {
  const classes = elementsOf(page, box).map((element) => page.attribute(element, 'class')?.match(/\S+/)?.[0]);
  return classes.findLast(Boolean) ?? '';
}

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

export function runOfLength(first: Box, parts: number): Span | undefined {
  let last: Box | undefined = first;
  for (let count = 1; last && count < parts; count++) last = last.next;
  return last && { first, last };
}

/** The runs worth scoring that start at a box. */
export function runsFrom(survey: Survey, portrait: Portrait, judge: Judge, first: Box): Span[] {
  const { page } = survey;
  const ends: Box[] = [];
  const far: Box[] = [];
  let parts = 1;
  for (let last = first.next; last; last = last.next) {
    parts++;
    if (parts <= NEAR_ENDS || parts === portrait.parts || !last.next) ends.push(last);
    else if (far.length < FAR_ENDS && !areAkin(page, last, last.next)) far.push(last);
  }
  if (portrait.parts > 1 && !portrait.whole) far.push(...endsByWhatFollows(survey, portrait, judge, first));
  const runs = [...ends, ...far].map((last) => ({ first, last }));
  return portrait.whole || portrait.parts === 1 ? runs.filter((run) => isWhole(page, run)) : runs;
}

/** The boxes, at any depth, that end just before the words that used to follow the region. */
function endsByWhatFollows(survey: Survey, portrait: Portrait, judge: Judge, first: Box): Box[] {
  const phrases = (portrait.clues.after ?? []).flatMap(({ token }) => survey.holders('phrase', token));
  const ends = phrases
    .filter((text) => text.from > first.to)
    .slice(0, FAR_ENDS)
    .flatMap((text) => {
      let last = survey.texts[text.from - 1];
      while (last?.parent && last.parent.to === last.to && last.parent.index > first.index)
        last = last.parent;
      return last ? [last] : [];
    });
  return ends.filter((last) => judge.mask('after', { first, last }) !== 0);
}
