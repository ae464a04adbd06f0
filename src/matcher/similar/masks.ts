/** Which of a list of tokens a span has where a signal looks, as one bit for each. */
import { type Box, membersOf, type Span } from '../survey/outline.js';
import type { Survey } from '../survey/survey.js';
import type { Signal } from './signals.js';

export type MaskReader = (span: Span) => number;
type Source = Signal['sources'][number];

export function boxesRead(
  survey: Survey,
  { reach, channel }: Source,
  span: Span,
): readonly (Box | undefined)[] {
  if (reach !== 'within') return reach(span, survey);
  // One box's own marks are a signal by themselves.
  const skipped = channel === 'marks' && span.first === span.last ? 1 : 0;
  return survey.boxes.slice(span.first.index + skipped, span.last.beyond);
}

/** Reads only the span that it is asked about. */
export function directReader(
  survey: Survey,
  sources: readonly Source[],
  tokens: readonly string[],
): MaskReader {
  const bits = new Map(tokens.map((token, bit) => [token, 1 << bit]));
  const all = 2 ** tokens.length - 1;
  return (span) => {
    let mask = 0;
    for (const source of sources) {
      for (const box of boxesRead(survey, source, span)) {
        if (mask === all) return mask;
        if (box) for (const token of survey.tokens(source.channel, box)) mask |= bits.get(token) ?? 0;
      }
    }
    return mask;
  };
}

function sourceReader(survey: Survey, { channel, reach }: Source, tokens: readonly string[]): MaskReader {
  const own = new Int32Array(survey.boxes.length);
  for (const [bit, token] of tokens.entries()) {
    for (const { index } of survey.holders(channel, token)) own[index] = (own[index] ?? 0) | (1 << bit);
  }
  if (reach !== 'within') {
    return (span) => {
      let mask = 0;
      for (const box of reach(span, survey)) if (box) mask |= own[box.index] ?? 0;
      return mask;
    };
  }
  const below = new Int32Array(own.length);
  const all = ({ index }: Box): number => (own[index] ?? 0) | (below[index] ?? 0);
  for (let at = own.length - 1; at > 0; at--) {
    const box = survey.boxes[at];
    if (box?.parent) below[box.parent.index] = (below[box.parent.index] ?? 0) | all(box);
  }
  return (span) => {
    if (span.first !== span.last) return membersOf(survey, span).reduce((mask, box) => mask | all(box), 0);
    return channel === 'marks' ? (below[span.first.index] ?? 0) : all(span.first);
  };
}

/** Reads the whole page once, and then answers for any box in constant time. */
export function indexedReader(
  survey: Survey,
  sources: readonly Source[],
  tokens: readonly string[],
): MaskReader {
  const readers = sources.map((source) => sourceReader(survey, source, tokens));
  return (span) => {
    let mask = 0;
    for (const read of readers) mask |= read(span);
    return mask;
  };
}
