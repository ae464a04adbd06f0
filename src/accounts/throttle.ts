import { SubpageError } from '../base/errors.js';
import { sha256 } from '../base/tokens.js';
import type { SignInStore } from '../store/sign-ins.js';

const WINDOW = 15 * 60_000;

/**
 * Wrong passwords allowed in a window. The tight count is for one name from one address, so that a stranger
 * cannot cheaply lock a user out, nor one user all the others behind the same load balancer.
 */
const ALLOWED = { pair: 10, name: 100, client: 300 };

export interface Attempt {
  readonly name: string;
  readonly client: string;
}

/** Runs `check`, unless too many have failed. It is counted first, so guesses sent all at once gain nothing. */
export async function throttled(
  rows: SignInStore,
  { name, client }: Attempt,
  check: () => Promise<boolean>,
): Promise<boolean> {
  const now = Date.now();
  // Hashed, because people type passwords into the name field.
  const counts = [
    { key: sha256(`pair ${client} ${name}`), allowed: ALLOWED.pair },
    { key: sha256(`client ${client}`), allowed: ALLOWED.client },
    { key: sha256(`name ${name}`), allowed: ALLOWED.name },
  ];
  for (const { key, allowed } of counts) {
    const { count, resets_at } = await rows.countAttempt(key, now, now + WINDOW);
    if (count > allowed) {
      const minutes = Math.ceil((resets_at - now) / 60_000);
      throw new SubpageError(
        'throttled',
        `Too many wrong passwords. Try again in ${minutes} min, or sign in with a device token.`,
      );
    }
  }
  if (!(await check())) return false;
  for (const { key } of counts) await rows.uncountAttempt(key);
  return true;
}
