/** The memory of the page cache: for each URL, a few copies that differ by Vary. */
import { LRUCache } from 'lru-cache';
import { type Asked, type Copy, suits } from './cache-rules.js';

export interface Copies {
  find(key: string, asked: Asked): Copy | undefined;
  /** Takes the place of whatever suited `asked`, even when `copy` itself may not be stored. */
  replace(key: string, asked: Asked, copy: Copy): void;
  forget(key: string): void;
}

const MOST_VARIANTS = 8;
const OVERHEAD_BYTES = 1024;

/** A buffer keeps all of the memory that it is a view of. */
function sizeOf({ content: { body, raw, headers }, selectors }: Copy): number {
  const bytes = body.buffer.byteLength + (raw.buffer === body.buffer ? 0 : raw.buffer.byteLength);
  return bytes + JSON.stringify([headers, selectors]).length + OVERHEAD_BYTES;
}

export function createCopies(maxBytes: number): Copies {
  const byUrl = new LRUCache<string, readonly Copy[]>({
    maxSize: Math.max(1, maxBytes),
    sizeCalculation: (copies, key) => copies.reduce((sum, copy) => sum + sizeOf(copy), key.length),
  });
  return {
    find: (key, asked) => byUrl.get(key)?.find((copy) => suits(copy, asked)),
    replace(key, asked, copy) {
      const others = byUrl.peek(key)?.filter((other) => !suits(other, asked)) ?? [];
      const copies = copy.storable ? [copy, ...others].slice(0, MOST_VARIANTS) : others;
      if (copies.length > 0) byUrl.set(key, copies);
      else byUrl.delete(key);
    },
    forget: (key) => void byUrl.delete(key),
  };
}
