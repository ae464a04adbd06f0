import { randomToken, sha256 } from '../base/tokens.js';
import type { SignInStore } from '../store/sign-ins.js';
import type { Caller, Callers } from './callers.js';

/** A sign-in is a random secret that the browser holds. The database holds its hash alone. */
export interface SignIns {
  /** One made with a device token ends when that token is revoked. */
  start(caller: Pick<Caller, 'id' | 'tokenId'>, lifetime: number): Promise<string>;
  resume(secret: string): Promise<Caller | undefined>;
  end(secret: string): Promise<void>;
  endAll(userId: string): Promise<void>;
}

export function createSignIns({ rows, callers }: { rows: SignInStore; callers: Callers }): SignIns {
  return {
    async start({ id, tokenId }, lifetime) {
      const secret = randomToken(16);
      const now = Date.now();
      await rows.add(
        { hash: sha256(secret), user_id: id, token_id: tokenId ?? null, expires_at: now + lifetime },
        now,
      );
      return secret;
    },
    async resume(secret) {
      const row = await rows.find(sha256(secret), Date.now());
      return row && callers.find(row.user_id, row.token_id ?? undefined);
    },
    end: (secret) => rows.remove('hash', sha256(secret)),
    endAll: (userId) => rows.remove('user_id', userId),
  };
}
