/** The similarity search: every box of the page, and the runs that start at the likeliest of them. */
import { type Box, isSameSpan, overlaps, type Span } from '../survey/outline.js';
import type { Survey } from '../survey/survey.js';
import { createJudge, type Hint, type Judge } from './judge.js';
import type { Portrait } from './portrait.js';
import { runsFrom } from './runs.js';

export interface Scored {
  readonly span: Span;
  readonly score: number;
}

export interface Ranking {
  readonly judge: Judge;
  /** The best candidates, the best first. They may overlap. */
  readonly ranked: readonly Scored[];
  /** The best of those that neither overlap the first nor say the very same. */
  readonly runnerUp: Scored | undefined;
}

const LISTED = 24;
const RUN_STARTS = 8;
/** The signals that do not depend on where a candidate ends. */
const OPENING_TERMS = new Set(['title', 'opening', 'own', 'heading', 'before', 'place']);

function keepBest(best: Scored[], limit: number, span: Span, score: number): void {
  if (best.length === limit && score <= (best[limit - 1]?.score ?? score)) return;
  if (best.some((each) => isSameSpan(span, each.span))) return;
  best.splice(best.findLastIndex((each) => each.score >= score) + 1, 0, { span, score });
  best.length = Math.min(best.length, limit);
}

/** A page may hold one box twice, for phones and for desktops. Either will do. */
export function areTwins(survey: Survey, one: Span, other: Span): boolean {
  const count = one.last.to - one.first.from;
  if (count === 0 || count !== other.last.to - other.first.from) return false;
  if (survey.sizeOf(one) !== survey.sizeOf(other)) return false;
  const phraseAt = (at: number): string | undefined => {
    const text = survey.texts[at];
    return text && survey.tokens('phrase', text).at(-1);
  };
  for (let at = 0; at < count; at++) {
    if (phraseAt(one.first.from + at) !== phraseAt(other.first.from + at)) return false;
  }
  return true;
}

function runStarts(survey: Survey, portrait: Portrait, judge: Judge): Box[] {
  const terms = judge.terms.filter(({ name }) => OPENING_TERMS.has(name));
  const starts: Scored[] = [];
  for (const box of survey.boxes) {
    // One element becomes a run only by losing its wrapper, and then its title starts the run.
    if (portrait.parts === 1 && !(box.inHeading && box.next)) continue;
    const span = { first: box, last: box };
    if (portrait.parts === 1 && !judge.mask('title', span)) continue;
    keepBest(
      starts,
      RUN_STARTS,
      span,
      terms.reduce((sum, term) => sum + term.score(span), 0),
    );
  }
  return starts.map(({ span }) => span.first);
}

export function search(survey: Survey, portrait: Portrait, hints: readonly Hint[]): Ranking {
  const judge = createJudge(survey, portrait, { hints });
  const ranked: Scored[] = [];
  const consider = (span: Span): void => keepBest(ranked, LISTED, span, judge.score(span));
  for (const { span } of hints) consider(span);
  for (const box of survey.boxes) consider({ first: box, last: box });
  for (const first of runStarts(survey, portrait, judge)) {
    for (const run of runsFrom(survey, portrait, judge, first)) {
      // A run of all that a box holds is that box, which has been scored already.
      const { parent } = first;
      if (parent?.from !== first.from || parent.to !== run.last.to || portrait.parts > 1) consider(run);
    }
  }
  const [best] = ranked;
  const runnerUp = ranked.find(
    ({ span }) => best && !overlaps(span, best.span) && !areTwins(survey, span, best.span),
  );
  return { judge, ranked, runnerUp };
}
