import type { Kysely } from 'kysely';
import { randomToken } from '../base/tokens.js';
import type { Store } from './store.js';

export interface OwnerTables {
  clip_owners: { user_id: string; edits: number; feed_token: string };
}

export type Transaction = Pick<Store, 'tables'>;

export const newFeedToken = (): string => randomToken(16);

/**
 * A transaction that first writes the owner's row. So on both databases, changes to one user's clips and
 * archive happen one after another, whichever process makes them. `edits` is 1 when their rules may change.
 */
export function asOwner<Result>(
  store: Store,
  { userId, edits }: { userId: string; edits: 0 | 1 },
  work: (transaction: Transaction) => Promise<Result>,
): Promise<Result> {
  return store
    .tables<OwnerTables>()
    .transaction()
    .execute(async (db) => {
      await db
        .insertInto('clip_owners')
        .values({ user_id: userId, edits, feed_token: newFeedToken() })
        .onConflict((conflict) =>
          conflict.column('user_id').doUpdateSet((row) => ({ edits: row('clip_owners.edits', '+', edits) })),
        )
        .execute();
      return work({ tables: <Tables>() => db as unknown as Kysely<Tables> });
    });
}
