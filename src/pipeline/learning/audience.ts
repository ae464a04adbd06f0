import type { IncomingHttpHeaders } from 'node:http';
import type { Identity } from '../../base/identity.js';
import { sha256 } from '../../base/tokens.js';

/** Who may profit from what a page taught, or be shown a copy of it. */
export interface Audience {
  /** Empty for everyone. */
  readonly scope: string;
  /** An anonymous client's private pages leave nothing in the store. */
  readonly stored: boolean;
}

export const EVERYONE: Audience = { scope: '', stored: true };

/** `headers` are those that the origin was sent. */
export function audienceOf(
  { cookie, authorization }: IncomingHttpHeaders,
  user: Identity | undefined,
): Audience {
  if (cookie === undefined && authorization === undefined) return EVERYONE;
  return user
    ? { scope: user.id, stored: true }
    : { scope: sha256(`${cookie}\n${authorization}`), stored: false };
}
