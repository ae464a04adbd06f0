/** Finds one region on one page: the exact steps propose, and the portrait decides. */
import type { TagRange } from '../html/tag-list.js';
import { type Anchor, findByText, isInPlace, nearest, skeletonMatches } from './exact/anchor.js';
import { createJudge, type Hint, type Judge, sizeRatio } from './similar/judge.js';
import type { Portrait } from './similar/portrait.js';
import { type Ranking, search } from './similar/search.js';
import { isOneItem, isWhole } from './similar/series.js';
import { narrow } from './survey/extent.js';
import { isSameSpan, type Span, spanOf } from './survey/outline.js';
import type { Survey } from './survey/survey.js';

/** A region as it was on some page: where exactly, and what like. */
export interface Likeness {
  readonly anchor: Anchor;
  readonly portrait: Portrait;
}

export interface Sighting {
  readonly span: Span;
  readonly range: TagRange;
  readonly method: 'text' | 'skeleton' | 'similar';
  readonly confidence: number;
  readonly judge: Judge;
  /** Whether the whole page was searched, rather than a proposal checked. */
  readonly searched: boolean;
}

export interface Outcome {
  readonly sighting?: Sighting;
  readonly doubt?: 'unlike' | 'ambiguous' | 'emptied';
  readonly ranking?: Ranking;
}

/** Scores are log odds. The best candidate needs this much, and this much more than the next. */
export const LEAST_SCORE = 0.5;
export const LEAST_LEAD = 1;
/** A proposal needs no search when it scores this, and no signal of identity or extent objects. */
const PLAIN_SCORE = 5;
const OBJECTION = -0.8;
const MAY_OBJECT = new Set(['title', 'own', 'heading', 'ancestors', 'others', 'size', 'shape']);
const HINT_SCORES = { text: 4, skeleton: 1.5, wholeSkeleton: 3, rectangle: 2 };
const EMPTIED_SIZE = Math.log(3);

function textHint(survey: Survey, { anchor }: Likeness): Hint | undefined {
  const range = findByText(survey.page, anchor);
  const span = range && spanOf(survey, range);
  return span && { name: 'text', span, score: HINT_SCORES.text };
}

/** Whether the page has as many texts as it had, and the region's place holds the same tags. */
export function hasSameLayout(survey: Survey, { anchor, portrait }: Likeness): boolean {
  const { page, texts } = survey;
  return (
    texts.length === portrait.texts && page.name(anchor.start) === portrait.tag && isInPlace(page, anchor)
  );
}

/** The nearest occurrence is evidence only while there are as many as there were. */
function skeletonHint(survey: Survey, likeness: Likeness): Hint | undefined {
  const { anchor, portrait } = likeness;
  const unmoved = hasSameLayout(survey, likeness) && spanOf(survey, anchor);
  if (unmoved) return { name: 'skeleton', span: unmoved, score: HINT_SCORES.wholeSkeleton };
  const matches = skeletonMatches(survey.skeleton(), anchor);
  const [rank = 0, count] = portrait.occurrence.split(' of ').map(Number);
  const isSameSkeleton = survey.skeleton().items.length === portrait.items;
  const range = (matches.length === count && matches[rank - 1]) || nearest(matches, anchor);
  const span = range && spanOf(survey, range);
  const score = isSameSkeleton ? HINT_SCORES.wholeSkeleton : HINT_SCORES.skeleton;
  return span && { name: 'skeleton', span, score: matches.length === count ? score : 0 };
}

/** A region that was a whole series, or the box around one, is never a part of one. */
function cutsSeries(survey: Survey, portrait: Portrait, span: Span): boolean {
  const wasWhole = portrait.whole || (portrait.parts === 1 && span.first !== span.last);
  return wasWhole && !isWhole(survey.page, span);
}

function isPlain(survey: Survey, portrait: Portrait, judge: Judge, span: Span): number | undefined {
  if (cutsSeries(survey, portrait, span)) return undefined;
  let total = 0;
  for (const term of judge.terms) {
    const score = term.score(span);
    if (score < OBJECTION && MAY_OBJECT.has(term.name)) return undefined;
    total += score;
  }
  return total >= PLAIN_SCORE ? total : undefined;
}

/** Whether a span has much shrunk, and has nothing left of the region's title, words or inner names. */
export function isHollow(survey: Survey, portrait: Portrait, judge: Judge, span: Span): boolean {
  const size = survey.sizeOf(span);
  if (size >= portrait.size || sizeRatio(size, portrait.size) < EMPTIED_SIZE) return false;
  if (judge.mask('title', span) || judge.mask('opening', span)) return false;
  const inside = portrait.clues.inside ?? [];
  const mask = judge.mask('inside', span) | 0;
  const kept = inside.filter((_, at) => mask & (1 << at));
  return !isOneItem(survey, portrait, span) && kept.length * 2 < inside.length;
}

function confidenceOf(score: number, runnerUp = Number.NEGATIVE_INFINITY): number {
  return Math.floor(100 / (1 + Math.exp(-score) + Math.exp(runnerUp - score))) / 100;
}

export function locate(
  survey: Survey,
  likeness: Likeness,
  options: { atRect?: TagRange | undefined; thorough?: boolean | undefined } = {},
): Outcome {
  const { anchor, portrait } = likeness;
  const byText = textHint(survey, likeness);
  const hints = byText ? [byText] : [];

  function sight(span: Span, judge: Judge, confidence: number, searched: boolean): Sighting {
    const hinted = hints.find((hint) => hint.name !== 'rectangle' && isSameSpan(span, hint.span))?.name;
    const method = hinted === 'text' || hinted === 'skeleton' ? hinted : 'similar';
    const marks = (portrait.clues.own ?? []).map(({ token }) => token);
    const isAsPicked =
      method === 'text' &&
      survey.page.name(anchor.start) === portrait.tag &&
      portrait.parts === 1 &&
      survey.page.end(anchor.start) === anchor.end;
    const range = isAsPicked
      ? { start: anchor.start, end: anchor.end }
      : narrow(survey, span, { tag: portrait.tag, marks });
    return { span, range, method, confidence, judge, searched };
  }

  function check(span: Span | undefined): Sighting | undefined {
    if (!span || options.thorough) return undefined;
    const judge = createJudge(survey, portrait, { hints, local: true });
    const score = isPlain(survey, portrait, judge, span);
    return score === undefined ? undefined : sight(span, judge, confidenceOf(score), false);
  }

  const unchanged = check(byText?.span);
  if (unchanged) return { sighting: unchanged };
  const bySkeleton = skeletonHint(survey, likeness);
  if (bySkeleton) hints.push(bySkeleton);
  const reworded = bySkeleton?.score ? check(bySkeleton.span) : undefined;
  if (reworded) return { sighting: reworded };

  const pointed = options.atRect && spanOf(survey, options.atRect);
  if (pointed) hints.push({ name: 'rectangle', span: pointed, score: HINT_SCORES.rectangle });
  const ranking = search(
    survey,
    portrait,
    hints.filter(({ span }) => !cutsSeries(survey, portrait, span)),
  );
  const { judge, runnerUp } = ranking;
  const [best] = ranking.ranked;
  if (!best || best.score < LEAST_SCORE) return { doubt: 'unlike', ranking };
  if (runnerUp && best.score - runnerUp.score < LEAST_LEAD) return { doubt: 'ambiguous', ranking };
  // An error page or a consent wall in the site's own template keeps the region's frame and little else.
  const isPageEmptied = survey.texts.length * 2 < portrait.texts;
  if (isPageEmptied && isHollow(survey, portrait, judge, best.span)) return { doubt: 'emptied', ranking };
  return { sighting: sight(best.span, judge, confidenceOf(best.score, runnerUp?.score), true), ranking };
}
