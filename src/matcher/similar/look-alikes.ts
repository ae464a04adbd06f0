/** Finds what else on a page could be taken for the region, and so which of its clues tell it from them. */
import { overlaps, type Span } from '../survey/outline.js';
import type { Survey } from '../survey/survey.js';
import { rarityOf } from './evidence.js';
import { createJudge, type Judge, sizeRatio } from './judge.js';
import { MOST_CLUES, type Portrait } from './portrait.js';
import { runOfLength } from './runs.js';
import { areTwins } from './search.js';
import { firstText, SIGNAL_NAMES, type SignalName, textsAfter, textsBefore, titleOf } from './signals.js';

const LIKE_SIZE = Math.log(5);
const LIKE_MARKUP = 0.5;
const NAMED_LOOK_ALIKES = 4;
/** Two long boxes that say the same are one thing shown twice. Two short ones may just agree for today. */
const SHORTEST_TWIN = 80;
/** How many parts of runs are read in all, so that the work stays linear. */
const RUN_BUDGET = 20_000;

/** How much of the region's markup a span has, leaving out what the region alone has. */
function createLikeness(
  survey: Survey,
  portrait: Portrait,
  judge: Judge,
  name: SignalName,
): (span: Span) => number {
  const weights = (portrait.clues[name] ?? []).map(({ token }) => {
    const count = survey.holders('marks', token).length;
    return count > 1 ? rarityOf(count, survey.boxes.length) : 0;
  });
  const total = weights.reduce((sum, weight) => sum + weight, 0);
  return (span) => {
    const mask = judge.mask(name, span);
    return (
      mask && weights.reduce((sum, weight, bit) => sum + (mask & (1 << bit) ? weight : 0), 0) / (total || 1)
    );
  };
}

function lookAlikesOf(survey: Survey, portrait: Portrait, judge: Judge, region: Span): Span[] {
  const own = createLikeness(survey, portrait, judge, 'own');
  const inside = createLikeness(survey, portrait, judge, 'inside');
  const found: Span[] = [];
  let budget = RUN_BUDGET;
  for (const first of survey.boxes) {
    let span: Span = { first, last: first };
    const isAlike = own(span) >= LIKE_MARKUP;
    if (isAlike && portrait.parts > 1 && budget > 0) {
      budget -= portrait.parts;
      span = runOfLength(first, portrait.parts) ?? span;
    }
    if (overlaps(span, region)) continue;
    const isLikeSize = sizeRatio(survey.sizeOf(span), portrait.size) <= LIKE_SIZE;
    const isSibling = first.parent === region.first.parent;
    if (isAlike ? !isLikeSize && !isSibling : !isLikeSize || inside(span) < LIKE_MARKUP) continue;
    if (portrait.size < SHORTEST_TWIN || !areTwins(survey, span, region)) found.push(span);
  }
  return found;
}

/** The phrases of the neighbours and the nearest look-alikes, and one from each end of the page. */
function otherPhrases(survey: Survey, region: Span, lookAlikes: readonly Span[]): string[] {
  const distance = ({ first }: Span): number =>
    first.index < region.first.index ? region.first.from - first.to : first.from - region.last.to;
  const names = lookAlikes
    .toSorted((one, other) => distance(one) - distance(other))
    .map((span) => titleOf(span, survey) ?? firstText(span, survey));
  const texts = [
    ...textsBefore(region, survey),
    textsAfter(region, survey)[0],
    ...[...new Set(names)].slice(0, NAMED_LOOK_ALIKES),
    survey.texts[0],
    survey.texts.at(-1),
  ];
  const isOutside = (token: string): boolean =>
    survey.holders('phrase', token).every((box) => !overlaps({ first: box, last: box }, region));
  const phrases = texts.flatMap((text) => (text && survey.tokens('phrase', text).find(isOutside)) ?? []);
  // A bare figure or sign turns up anywhere.
  return [...new Set(phrases)].filter((phrase) => /\p{L}/u.test(phrase)).slice(0, MOST_CLUES);
}

/** The portrait, with each clue that the region has on this page marked as telling or not. */
export function setApart(survey: Survey, portrait: Portrait, region: Span): Portrait {
  const judge = createJudge(survey, portrait);
  const lookAlikes = lookAlikesOf(survey, portrait, judge, region);
  const clues: Portrait['clues'] = {};
  for (const name of SIGNAL_NAMES) {
    const known = portrait.clues[name];
    if (!known?.length) continue;
    const here = judge.mask(name, region);
    const shared = lookAlikes.reduce((mask, span) => mask | judge.mask(name, span), 0);
    clues[name] = known.map((clue, at) => {
      const bit = 1 << at;
      return { ...clue, telling: !(shared & bit) && (clue.telling || (here & bit) !== 0) };
    });
  }
  return { ...portrait, clues, others: otherPhrases(survey, region, lookAlikes) };
}
