/** The secrets in feeds' addresses: one for each clip, and one for each user. */
import { asOwner, newFeedToken, type OwnerTables } from './clip-owners.js';
import type { ClipRow } from './clips.js';
import type { Store } from './store.js';

type Tables = OwnerTables & { clips: ClipRow };

export interface FeedStore {
  userToken(userId: string): Promise<string>;
  /** Whose feed a token opens, and for which clip, unless it is for all. */
  find(token: string): Promise<{ user_id: string; id?: string } | undefined>;
  /** Replaces all of a user's tokens. */
  renew(userId: string): Promise<void>;
}

export function createFeedStore(store: Store): FeedStore {
  const db = store.tables<Tables>();
  return {
    userToken: (userId) =>
      asOwner(store, { userId, edits: 0 }, async (transaction) => {
        const tx = transaction.tables<Tables>();
        const owner = tx.selectFrom('clip_owners').select('feed_token').where('user_id', '=', userId);
        return (await owner.executeTakeFirstOrThrow()).feed_token;
      }),
    find: async (token) =>
      (await db
        .selectFrom('clips')
        .select(['user_id', 'id'])
        .where('feed_token', '=', token)
        .executeTakeFirst()) ??
      (await db
        .selectFrom('clip_owners')
        .select('user_id')
        .where('feed_token', '=', token)
        .executeTakeFirst()),
    renew: (userId) =>
      asOwner(store, { userId, edits: 0 }, async (transaction) => {
        const tx = transaction.tables<Tables>();
        await tx
          .updateTable('clip_owners')
          .set({ feed_token: newFeedToken() })
          .where('user_id', '=', userId)
          .execute();
        for (const { id } of await tx
          .selectFrom('clips')
          .select('id')
          .where('user_id', '=', userId)
          .execute()) {
          await tx.updateTable('clips').set({ feed_token: newFeedToken() }).where('id', '=', id).execute();
        }
      }),
  };
}
