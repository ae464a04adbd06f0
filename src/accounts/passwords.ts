import { randomBytes, scrypt, timingSafeEqual } from 'node:crypto';
import { SubpageError } from '../base/errors.js';

export const SHORTEST_PASSWORD = 8;
const LONGEST_PASSWORD = 1024;

interface Cost {
  readonly N: number;
  readonly r: number;
  readonly p: number;
}

/** 16 MiB for each hash in progress. A hash records its own cost, so this can rise in a later release. */
const COST: Cost = { N: 2 ** 14, r: 8, p: 5 };

function derive(password: string, salt: Buffer, cost: Cost): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    // Keyboards disagree on whether "é" is one code point or two.
    scrypt(password.normalize('NFKC'), salt, 32, cost, (error, key) =>
      error ? reject(error) : resolve(key),
    );
  });
}

function format(salt: Buffer, key: Buffer): string {
  return ['scrypt', COST.N, COST.r, COST.p, salt.toString('base64'), key.toString('base64')].join('$');
}

/** Matches no password. It is checked for an unknown name, so that the time taken does not tell who exists. */
export const DECOY_HASH = format(Buffer.alloc(16), Buffer.alloc(32));

export async function hashPassword(password: string): Promise<string> {
  const { length } = [...password];
  if (length < SHORTEST_PASSWORD || length > LONGEST_PASSWORD) {
    const bound = length < SHORTEST_PASSWORD ? `least ${SHORTEST_PASSWORD}` : `most ${LONGEST_PASSWORD}`;
    throw new SubpageError('bad-input', `A password must have at ${bound} characters.`);
  }
  const salt = randomBytes(16);
  return format(salt, await derive(password, salt, COST));
}

export async function matchesHash(password: string, hash: string): Promise<boolean> {
  const [, N, r, p, salt = '', key = ''] = hash.split('$');
  const cost = { N: Number(N), r: Number(r), p: Number(p) };
  return timingSafeEqual(
    await derive(password, Buffer.from(salt, 'base64'), cost),
    Buffer.from(key, 'base64'),
  );
}
