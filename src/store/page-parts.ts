/** The parts of paged answers, kept briefly so that any node can serve "Next". */
import type { Store } from './store.js';

interface Tables {
  page_parts: {
    token: string;
    number: number;
    reader: string;
    content_type: string;
    body: Buffer;
    expires_at: number;
  };
}

export interface PagedAnswer {
  readonly token: string;
  /** The id of the only user who may read it, or empty for whoever holds the token. */
  readonly reader: string;
  readonly contentType: string;
  readonly parts: readonly Buffer[];
}

export interface PartStore {
  save(answer: PagedAnswer, expiresAt: number): Promise<void>;
  /** Parts count from 1. */
  part(
    token: string,
    number: number,
    now: number,
  ): Promise<{ reader: string; contentType: string; body: Buffer } | undefined>;
  sweep(now: number): Promise<void>;
}

/** Keeps a statement under both databases' limits on parameters. */
const ROWS_PER_INSERT = 500;

export function createPartStore(store: Store): PartStore {
  const db = store.tables<Tables>();
  return {
    async save({ token, reader, contentType, parts }, expiresAt) {
      const shared = { token, reader, content_type: contentType, expires_at: expiresAt };
      const rows = parts.map((body, index) => ({ ...shared, number: index + 1, body }));
      for (let start = 0; start < rows.length; start += ROWS_PER_INSERT) {
        await db
          .insertInto('page_parts')
          .values(rows.slice(start, start + ROWS_PER_INSERT))
          .execute();
      }
    },
    part: (token, number, now) =>
      db
        .selectFrom('page_parts')
        .select(['reader', 'content_type as contentType', 'body'])
        .where((where) => where.and({ token, number }))
        .where('expires_at', '>', now)
        .executeTakeFirst(),
    async sweep(now) {
      await db.deleteFrom('page_parts').where('expires_at', '<=', now).execute();
    },
  };
}
