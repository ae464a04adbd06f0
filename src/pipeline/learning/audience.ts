import type { IncomingHttpHeaders } from 'node:http';
import type { Identity } from '../../base/identity.js';
import { sha256 } from '../../base/tokens.js';
import { credentialsIn } from '../../upstream/cache-rules.js';
import { endToEnd } from '../../upstream/headers.js';

/** Who may profit from what a page taught, or be shown a copy of it. */
export interface Audience {
  /** Empty for everyone. */
  readonly scope: string;
  /** An anonymous client's private pages leave nothing in the store. */
  readonly stored: boolean;
}

export const EVERYONE: Audience = { scope: '', stored: true };

/** `headers` are those that the origin was sent. */
export function audienceOf(headers: IncomingHttpHeaders, user: Identity | undefined): Audience {
  const credentials = credentialsIn(endToEnd(headers));
  if (credentials === '') return EVERYONE;
  return user ? { scope: user.id, stored: true } : { scope: sha256(credentials), stored: false };
}
