import { LRUCache } from 'lru-cache';
import { SubpageError } from '../base/errors.js';
import type { Caller, Callers, Credentials } from './callers.js';

/** How long another process's change, such as a revoked token, can go unseen. */
const TRUSTED_FOR = 1000;

export interface Authenticator {
  /** Who an `Authorization` or `Proxy-Authorization` header proves. As a rule this is one lookup in memory. */
  authenticate(header: string | undefined, client?: string): Promise<Caller | undefined>;
  forget(): void;
}

function credentialsIn(header: string, client: string): Credentials | undefined {
  const [, scheme, value = ''] = /^(basic|bearer) +(\S.*)$/i.exec(header) ?? [];
  if (scheme?.toLowerCase() === 'bearer') return { secret: value, client };
  const pair = Buffer.from(value, 'base64').toString();
  const colon = pair.indexOf(':');
  return colon < 0 ? undefined : { name: pair.slice(0, colon), secret: pair.slice(colon + 1), client };
}

export function createAuthenticator(callers: Callers): Authenticator {
  const recent = new LRUCache<string, { caller: Promise<Caller | undefined>; until: number }>({
    max: 50_000,
    maxSize: 2 ** 23,
    sizeCalculation: (_, header) => header.length,
  });

  return {
    async authenticate(header, client = '') {
      if (!header) return undefined;
      const known = recent.get(header);
      if (known && performance.now() < known.until) return known.caller;
      const credentials = credentialsIn(header, client);
      if (!credentials) return undefined;
      const caller = callers.prove(credentials, { remember: true }).catch((error: unknown) => {
        // While the database is away nobody can be revoked, so the last verdict stands.
        if (known && !(error instanceof SubpageError)) return known.caller;
        throw error;
      });
      // Requests that arrive while the check runs wait for it, however long it takes.
      const entry = {
        caller,
        until: Number.POSITIVE_INFINITY,
      };
      recent.set(header, entry);
      return entry.caller.finally(() => {
        entry.until = performance.now() + TRUSTED_FOR;
      });
    },
    forget: () => recent.clear(),
  };
}
