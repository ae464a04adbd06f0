import { createHash, randomBytes } from 'node:crypto';

/** A row's key, or with more bytes a secret. Hex, so that it is safe in a URL, a cookie and a WML deck. */
export function randomToken(bytes = 8): string {
  return randomBytes(bytes).toString('hex');
}

export function sha256(content: string | Uint8Array): string {
  return createHash('sha256').update(content).digest('hex');
}
