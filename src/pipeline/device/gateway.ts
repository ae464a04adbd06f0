/** What changes when a foreign page is served from our own origin, under `/go/`. */
import { createHmac, timingSafeEqual } from 'node:crypto';
import type { IncomingHttpHeaders, OutgoingHttpHeaders } from 'node:http';
import { SubpageError } from '../../base/errors.js';
import { randomToken } from '../../base/tokens.js';
import type { GatewayVisit, Visit } from '../visit.js';
import { siteOf } from './jars.js';

export const FORM_TOKEN_FIELD = 'subpage-token';

const VIA = '1.1 subpage-gateway';

/** No script, and nothing from anywhere but the gateway. */
const POLICY =
  "default-src 'none'; script-src 'none'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; font-src 'self' data:; media-src 'self'; frame-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'self'";

/** All other headers would speak for our origin, as cookies, HSTS and Clear-Site-Data do. */
const PASSED_ON = [
  'content-type',
  'content-length',
  'content-encoding',
  'content-language',
  'content-disposition',
  'content-range',
  'accept-ranges',
  'cache-control',
  'expires',
  'age',
  'etag',
  'last-modified',
  'retry-after',
  'location',
  'refresh',
  'vary',
];

const SENT_ON = [
  'accept',
  'accept-encoding',
  'accept-language',
  'user-agent',
  'range',
  'if-range',
  'cache-control',
  'content-type',
];

export const VISITOR_PATTERN = '[0-9a-f]{24}';

export function newVisitor(): string {
  return randomToken(12);
}

/** For a device that holds no cookies, the token is part of every link. */
export function prefixWith(visitor: string): string {
  return `/go/~${visitor}/`;
}

/**
 * Good for one visitor's forms to one site, so that no page can post to another site with its cookies. The
 * account counts too: a visitor token in a link is chosen by whoever wrote the link.
 */
export function formToken({ visitor }: GatewayVisit, user: Visit['user'], page: URL): string {
  const key = `${visitor} ${user?.id ?? ''}`;
  return createHmac('sha256', key).update(siteOf(page)).digest('hex').slice(0, 20);
}

export function checkFormToken(gateway: GatewayVisit, user: Visit['user'], target: URL, token = ''): void {
  const [given, wanted] = [Buffer.from(token), Buffer.from(formToken(gateway, user, target))];
  if (given.length === wanted.length && timingSafeEqual(given, wanted)) return;
  throw new SubpageError(
    'forbidden',
    `This form was not sent from a page of ${siteOf(target)} that the gateway gave you. Load the page again, and send the form from there.`,
  );
}

function only<Value>(headers: NodeJS.Dict<Value>, names: readonly string[]): NodeJS.Dict<Value> {
  return Object.fromEntries(
    names.filter((name) => headers[name] !== undefined).map((name) => [name, headers[name]]),
  );
}

/** The client's cookies and credentials are the portal's, and never the origin's. */
export function gatewayRequestHeaders(
  headers: IncomingHttpHeaders,
  method: string,
  target: URL,
): IncomingHttpHeaders {
  if (headers.via?.includes(VIA))
    throw new SubpageError('loop', 'That address leads from one gateway into another.');
  const referer = URL.parse(/\/go\/(?:~\w+\/)?(https?:\/\/.*)/.exec(headers.referer ?? '')?.[1] ?? '');
  return {
    ...only(headers, SENT_ON),
    via: headers.via ? `${headers.via}, ${VIA}` : VIA,
    ...(referer && { referer: referer.origin === target.origin ? referer.href : `${referer.origin}/` }),
    ...(method !== 'GET' && { origin: target.origin }),
  };
}

export function gatewayResponseHeaders(headers: OutgoingHttpHeaders): OutgoingHttpHeaders {
  const caching = String(headers['cache-control'] ?? '').match(/\b(no-store|no-cache|max-age=\d+)/gi) ?? [];
  return {
    ...only(headers, PASSED_ON),
    'cache-control': ['private', ...caching].join(', '),
    'content-security-policy': POLICY,
    'x-content-type-options': 'nosniff',
    'referrer-policy': 'same-origin',
    'x-robots-tag': 'noindex',
  };
}
