/** Regions that are not one box: siblings side by side, or a stretch that starts or ends inside one. */
import type { Box, Span } from '../survey/outline.js';
import type { Survey } from '../survey/survey.js';
import type { Judge } from './judge.js';
import type { Portrait } from './portrait.js';
import { areAkin, isWhole } from './series.js';

/** Every end is tried up to this many siblings on; past that, only those with something to recommend them. */
const NEAR_ENDS = 24;
const FAR_ENDS = 12;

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
