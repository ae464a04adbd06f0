/** Keeps the parts of a paged answer, so that "Next" needs no second fetch, on this node or another. */
import type { IncomingHttpHeaders } from 'node:http';
import { LRUCache } from 'lru-cache';
import { SubpageError } from '../../base/errors.js';
import { sha256 } from '../../base/tokens.js';
import type { PagedAnswer, PartStore } from '../../store/page-parts.js';

export interface Part {
  readonly contentType: string;
  readonly body: Buffer;
}

export interface Paging {
  /** With no `marks`, whoever has the token may read the parts; otherwise whoever shows one of them. */
  keep(answer: Omit<PagedAnswer, 'reader'>, marks: readonly string[]): Promise<void>;
  part(token: string, number: number, marks: readonly string[]): Promise<Part>;
}

export const PART_TOKEN_BYTES = 12;
const KEPT_MS = 3_600_000;

/** What tells one client from another: its account or gateway token, or else each of its credentials. */
export function marksOf(owner: string | undefined, { cookie, authorization }: IncomingHttpHeaders): string[] {
  const secrets = owner === undefined ? [...(cookie?.split(';') ?? []), authorization ?? ''] : [owner];
  return secrets.filter((secret) => secret !== '').map((secret) => sha256(secret.trim()).slice(0, 24));
}

export function createPaging(store: PartStore, onStoreFailure: (error: unknown) => undefined): Paging {
  // Only for answers that the store could not take.
  const unstored = new LRUCache<string, PagedAnswer>({
    maxSize: 16 * 2 ** 20,
    sizeCalculation: ({ parts }) => parts.reduce((sum, part) => sum + part.length, 1),
    ttl: KEPT_MS,
  });
  return {
    async keep(paged, marks) {
      const answer = { ...paged, reader: marks.join(' ') };
      await store.save(answer, Date.now() + KEPT_MS).catch((error: unknown) => {
        unstored.set(answer.token, answer);
        onStoreFailure(error);
      });
    },
    async part(token, number, marks) {
      const held = unstored.get(token);
      const found = held
        ? { ...held, body: held.parts[number - 1] }
        : await store.part(token, number, Date.now());
      if (found?.body && (found.reader === '' || marks.some((mark) => found.reader.includes(mark)))) {
        return { contentType: found.contentType, body: found.body };
      }
      throw new SubpageError(
        'not-found',
        'This part of the page is no longer kept. Go back and load the page again.',
      );
    },
  };
}
