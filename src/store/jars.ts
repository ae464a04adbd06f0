/** The cookies that the server holds for devices. */
import type { Store } from './store.js';

interface Tables {
  jar_cookies: {
    jar: string;
    site: string;
    key: string;
    cookie: string;
    user_id: string | null;
    expires_at: number;
  };
}

export interface JarKey {
  readonly jar: string;
  /** Set for an account's jar, which goes when the account does. */
  readonly userId?: string | undefined;
}

export interface JarStore {
  cookies(jar: JarKey, site: string, now: number): Promise<string[]>;
  /** A cookie replaces the one with its key. An expired one is never read again. */
  save(jar: JarKey, site: string, cookie: { key: string; cookie: string; expiresAt: number }): Promise<void>;
  sweep(now: number): Promise<void>;
}

export function createJarStore(store: Store): JarStore {
  const db = store.tables<Tables>();
  return {
    async cookies({ jar }, site, now) {
      const rows = await db
        .selectFrom('jar_cookies')
        .select('cookie')
        .where((where) => where.and({ jar, site }))
        .where('expires_at', '>', now)
        .execute();
      return rows.map((row) => row.cookie);
    },
    async save({ jar, userId }, site, { key, cookie, expiresAt }) {
      const values = { cookie, expires_at: expiresAt };
      await db
        .insertInto('jar_cookies')
        .values({ jar, site, key, user_id: userId ?? null, ...values })
        .onConflict((conflict) => conflict.columns(['jar', 'site', 'key']).doUpdateSet(values))
        .execute();
    },
    async sweep(now) {
      await db.deleteFrom('jar_cookies').where('expires_at', '<=', now).execute();
    },
  };
}
