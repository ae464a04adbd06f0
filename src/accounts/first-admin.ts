/** There is no default password. Whoever can read the server's terminal gets a code that makes one admin. */
import { SubpageError } from '../base/errors.js';
import { randomToken, sha256 } from '../base/tokens.js';
import type { UserStore } from '../store/users.js';
import { findByName, type NewUser, nameTaken, newUserRow, toUser, type User } from './users.js';

const LIFETIME = 24 * 3_600_000;

export interface FirstAdmin {
  isWanted(): Promise<boolean>;
  /** A new code, or nothing once there is an admin. */
  invite(): Promise<string | undefined>;
  /** Throws unless the code can still be used. */
  check(code: string): Promise<void>;
  accept(code: string, user: NewUser): Promise<User>;
}

function spent(): SubpageError {
  return new SubpageError(
    'forbidden',
    'This link has been used or has run out. While there is no admin, the server prints a new one at each start.',
  );
}

export function createFirstAdmin(rows: UserStore): FirstAdmin {
  async function check(code: string): Promise<void> {
    if ((await rows.hasAdmin()) || !(await rows.hasAdminLink(sha256(code), Date.now()))) throw spent();
  }

  return {
    check,
    isWanted: async () => !(await rows.hasAdmin()),
    async invite() {
      if (await rows.hasAdmin()) return undefined;
      const code = randomToken(16);
      await rows.addAdminLink(sha256(code), Date.now() + LIFETIME);
      return code;
    },
    async accept(code, user) {
      await check(code);
      // A mistake in the form must not cost the link.
      const row = await newUserRow({ ...user, admin: true });
      if (await findByName(rows, row.name)) throw nameTaken(row.name);
      if (!(await rows.spendAdminLinks(sha256(code)))) throw spent();
      if (!(await rows.add(row))) throw nameTaken(row.name);
      return toUser(row);
    },
  };
}
