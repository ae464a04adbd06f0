/** Revises a portrait by one more sighting: what stayed is trusted more, what went less, and what is new joins. */
import type { Anchor } from '../exact/anchor.js';
import type { Sighting } from '../locate.js';
import { sketch } from '../similar/describe.js';
import { setApart } from '../similar/look-alikes.js';
import { type Clue, isLabel, MOST_CLUES, type Portrait } from '../similar/portrait.js';
import { SIGNALS, type Signal } from '../similar/signals.js';
import type { Survey } from '../survey/survey.js';

/** The part of the way to its ceiling that a clue goes each time it stays, and what it keeps when it goes. */
const GAIN = 0.4;
const LOSS = 0.5;
const FORGOTTEN = 0.12;

/** Nothing is sure to stay, and a headline that has stood all day is still not a label. */
function ceilingOf(signal: Signal, { token }: Clue): number {
  if (signal.name === 'title' || signal.name === 'opening') return isLabel(token) ? 0.98 : 0.85;
  return signal.name === 'own' || signal.name === 'heading' ? 0.9 : 0.8;
}

function rounded(steadiness: number): number {
  return Math.round(steadiness * 100) / 100;
}

function reweigh(signal: Signal, clues: readonly Clue[], mask: number, isReworded: boolean): Clue[] {
  return clues.map((clue, at) => {
    const { steadiness } = clue;
    if (!(mask & (1 << at))) return { ...clue, steadiness: Math.max(0.05, rounded(steadiness * LOSS)) };
    // To stay says nothing until something else has changed.
    const gain = isReworded ? GAIN * Math.max(0, ceilingOf(signal, clue) - steadiness) : 0;
    return { ...clue, steadiness: rounded(steadiness + gain) };
  });
}

/** A newcomer is trusted no more than the clues that it replaces have earned. */
function admit(signal: Signal, known: readonly Clue[], mask: number, seen: readonly Clue[]): Clue[] {
  const lost = known.filter((_, at) => !(mask & (1 << at))).map(({ steadiness }) => steadiness);
  const trust = lost.length > 0 ? Math.max(0.2, Math.max(...lost) * 1.4) : 1;
  const newcomers = seen
    .filter(({ token }) => !known.some((clue) => clue.token === token))
    .map((clue) => ({ ...clue, steadiness: rounded(Math.min(clue.steadiness, trust)) }));
  return [...newcomers, ...known.filter(({ steadiness }) => steadiness >= FORGOTTEN)]
    .sort((one, other) => other.steadiness - one.steadiness)
    .slice(0, Math.min(MOST_CLUES, 2 * signal.kept * signal.sources.length));
}

/** New clues join only after a search: telling which of them are particular to the region takes the whole page. */
export function revise(
  survey: Survey,
  portrait: Portrait,
  sighting: Pick<Sighting, 'span' | 'judge' | 'searched'>,
  { anchor, isReworded }: { anchor: Anchor; isReworded: boolean },
): Portrait {
  const { span, judge, searched } = sighting;
  const today = searched ? sketch(survey, span, anchor) : undefined;
  const clues: Portrait['clues'] = {};
  for (const signal of SIGNALS) {
    const mask = judge.mask(signal.name, span);
    const known = reweigh(signal, portrait.clues[signal.name] ?? [], mask, isReworded);
    // A label that is now a heading, or no longer one, must not count twice.
    const twin = signal.name === 'title' ? 'opening' : signal.name === 'opening' ? 'title' : undefined;
    const seen = (today?.clues[signal.name] ?? []).filter(
      ({ token }) => !(twin && portrait.clues[twin]?.some((clue) => clue.token === token)),
    );
    clues[signal.name] = today ? admit(signal, known, mask, seen) : known;
  }
  if (!today) return { ...portrait, size: survey.sizeOf(span), clues };
  // A series that is down to one item is still a series.
  const shape = portrait.whole && today.parts === 1 ? { parts: portrait.parts, whole: true } : {};
  return setApart(survey, { ...today, ...shape, clues }, span);
}
