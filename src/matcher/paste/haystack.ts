import { countBelow } from '../../html/sorted.js';
import type { Piece } from './pieces.js';

/** The keys of some pieces, end to end. */
export interface Haystack {
  readonly pieces: readonly Piece[];
  readonly key: string;
  /** Where each piece starts in `key`. */
  readonly offsets: readonly number[];
  /** The index of the piece that holds an offset. */
  indexAt(offset: number): number;
  /** The offsets of up to `most` occurrences that do not overlap. */
  find(needle: string, most?: number): number[];
}

export function haystackOf(pieces: readonly Piece[]): Haystack {
  const offsets: number[] = [];
  let key = '';
  for (const piece of pieces) {
    offsets.push(key.length);
    key += piece.key;
  }
  return {
    pieces,
    key,
    offsets,
    indexAt: (offset) => countBelow(offsets, offset + 1) - 1,
    find(needle, most = Number.POSITIVE_INFINITY) {
      const found: number[] = [];
      for (let at = key.indexOf(needle); at >= 0 && found.length < most; ) {
        found.push(at);
        at = key.indexOf(needle, at + needle.length);
      }
      return found;
    },
  };
}
