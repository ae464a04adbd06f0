/** What may be kept, for whom, and for how long. These are worked out once, so that a hit only compares. */
import type { IncomingHttpHeaders } from 'node:http';
import CachePolicy from 'http-cache-semantics';
import { tokensOf } from './headers.js';
import type { Content } from './loaded.js';
import type { OriginRequest } from './request.js';

export interface Asked {
  readonly headers: IncomingHttpHeaders;
  /** Keeps copies apart for a reason that the origin's Vary may not give, such as a rule's User-Agent. */
  readonly variant?: string | undefined;
  /** In milliseconds; takes the place of the lifetime that the origin gave a page. */
  readonly lifetime?: number | undefined;
  /** Ask the origin, however fresh the copy is. */
  readonly fresh?: boolean | undefined;
}

export interface Copy {
  readonly content: Content;
  readonly variant: string | undefined;
  /** The request headers that the answer depends on, as they were. */
  readonly selectors: ReadonlyArray<readonly [name: string, value: string]>;
  readonly private: boolean;
  readonly storable: boolean;
  readonly receivedAt: number;
  /** In milliseconds, as is `lifetime`. */
  readonly ageOnReceipt: number;
  readonly lifetime: number;
}

/** Cookie and Authorization, and the likes of X-Api-Key, which origins seldom remember to name in Vary. */
const CREDENTIAL = /cookie|auth|token|session|secret|api-?key/;
const NOT_FOR_A_CACHE = ['range', 'if-match', 'if-unmodified-since'];

/** The headers that may say who is asking, as one text. Empty when there is none. */
export function credentialsIn(headers: IncomingHttpHeaders): string {
  let credentials = '';
  for (const name in headers) {
    if (headers[name] && CREDENTIAL.test(name)) credentials += `${name}: ${headers[name]}\n`;
  }
  return credentials;
}

export function isPersonal({ url, headers = {} }: OriginRequest): boolean {
  return Boolean(url.username || url.password || credentialsIn(headers));
}

export function mayUseCache({ method = 'GET', headers = {}, body }: OriginRequest): boolean {
  if (method !== 'GET' || body || /no-store/i.test(headers['cache-control'] ?? '')) return false;
  return NOT_FOR_A_CACHE.every((name) => headers[name] === undefined);
}

export function isPrivate(headers: IncomingHttpHeaders): boolean {
  if (headers['set-cookie'] || tokensOf(headers.vary).includes('*')) return true;
  return /private|no-store/i.test(headers['cache-control'] ?? '');
}

export function toCopy(content: Content, asked: Asked): Copy {
  const { status, headers } = content;
  const policy = new CachePolicy(
    { headers: {} },
    // The library knows directives in lower case only.
    { status, headers: { ...headers, 'cache-control': headers['cache-control']?.toLowerCase() } },
    // No guessing from Last-Modified: the pages that people clip are the ones that change.
    { cacheHeuristic: 0 },
  );
  const personal = isPrivate(headers);
  const lifetime = policy.maxAge() * 1000;
  const reusable = lifetime > 0 || Boolean(asked.lifetime || headers.etag || headers['last-modified']);
  return {
    content,
    variant: asked.variant,
    // A copy is kept decoded, so it suits any Accept-Encoding.
    selectors: tokensOf(headers.vary)
      .filter((name) => name !== 'accept-encoding')
      .map((name) => [name, String(asked.headers[name])]),
    private: personal,
    storable: !personal && reusable && policy.storable(),
    receivedAt: Date.now(),
    ageOnReceipt: Math.max(0, policy.age() * 1000),
    lifetime,
  };
}

export function suits(copy: Copy, { headers, variant }: Asked): boolean {
  return copy.variant === variant && copy.selectors.every(([name, value]) => String(headers[name]) === value);
}

export function ageOf(copy: Copy): number {
  return copy.ageOnReceipt + Date.now() - copy.receivedAt;
}

function directive(cacheControl: string, pattern: RegExp): number {
  return Number(pattern.exec(cacheControl)?.[1]) * 1000;
}

export function isFresh(copy: Copy, { headers, lifetime, fresh }: Asked): boolean {
  const age = ageOf(copy);
  const overridden = lifetime !== undefined && copy.content.status === 200;
  const left = (overridden ? lifetime + copy.ageOnReceipt : copy.lifetime) - age;
  if (fresh || left <= 0) return false;
  const demands = headers['cache-control'] ?? headers.pragma;
  if (demands === undefined) return true;
  return !(
    /no-cache/i.test(demands) ||
    age >= directive(demands, /max-age="?(\d+)/i) ||
    left < directive(demands, /min-fresh="?(\d+)/i)
  );
}

/** The copy's content as a 304 has renewed it. */
export function renewed({ content }: Copy, notModified: IncomingHttpHeaders): Content {
  const { age: _age, ...kept } = content.headers;
  const {
    'content-length': _length,
    'content-encoding': _coding,
    'content-type': _type,
    ...updates
  } = notModified;
  return { ...content, headers: { ...kept, ...updates } };
}
