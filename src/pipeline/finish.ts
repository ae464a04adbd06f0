/** Gives a body its true length, validator and coding, and the answer its headers. */
import type { OutgoingHttpHeaders } from 'node:http';
import { sha256 } from '../base/tokens.js';
import { accepts, chooseCoding, compress, isCompressible } from '../upstream/codings.js';
import { isNotModified } from '../upstream/headers.js';
import type { Streamed, Whole } from '../upstream/loaded.js';
import { headersForDevice, redirectStatusFor } from './device/response-headers.js';
import { type Loaded, redirectTarget } from './fetch.js';
import { mediaKindOf } from './media.js';
import type { Passage } from './passage.js';
import type { Content, Product } from './treatments/treatment.js';
import type { Answer } from './visit.js';

const EMPTY = Buffer.alloc(0);
const SMALLEST_COMPRESSED = 512;
const VARY = ['Accept-Encoding', 'Accept', 'User-Agent', 'Subpage-Profile'];
const OWN_POLICY = "script-src 'none'; object-src 'none'";

/** These describe the origin's body, and are untrue of ours. */
const OF_THE_OLD_BODY = [
  'etag',
  'last-modified',
  'accept-ranges',
  'content-md5',
  'digest',
  'content-digest',
  'repr-digest',
  'content-location',
];
const OF_THE_OLD_PAGE = ['link', 'content-security-policy-report-only', 'cross-origin-embedder-policy'];

/** Worked out once for each content, and gone when the result cache drops that. */
const encodings = new WeakMap<Content, { tag: string; br?: Buffer; gzip?: Buffer }>();

type Body = Pick<Answer, 'headers' | 'body'>;

function withVary(headers: OutgoingHttpHeaders): void {
  if (headers.vary === undefined) {
    headers.vary = VARY.join(', ');
    return;
  }
  const given = String(headers.vary).split(/\s*,\s*/);
  const added = VARY.filter(
    (name) => !given.some((each) => each === '*' || each.toLowerCase() === name.toLowerCase()),
  );
  headers.vary = [...given, ...added].join(', ');
}

async function changedBody(
  { headers: asked }: Passage,
  origin: OutgoingHttpHeaders,
  content: Content,
): Promise<Body> {
  const headers: OutgoingHttpHeaders = {};
  for (const name in origin) {
    if (!OF_THE_OLD_BODY.includes(name) && !(content.ownPage && OF_THE_OLD_PAGE.includes(name)))
      headers[name] = origin[name];
  }
  if (content.ownPage) {
    const framing = /frame-ancestors[^;,]*/.exec(String(origin['content-security-policy'] ?? ''));
    headers['content-security-policy'] = framing ? `${OWN_POLICY}; ${framing[0]}` : OWN_POLICY;
  }
  const known = encodings.get(content) ?? { tag: sha256(content.body).slice(0, 20) };
  encodings.set(content, known);
  const worthIt = content.body.length >= SMALLEST_COMPRESSED && isCompressible(content.contentType);
  const coding = worthIt ? chooseCoding(asked['accept-encoding']) : undefined;
  let { body } = content;
  if (coding) {
    known[coding] ??= await compress(body, coding);
    body = known[coding];
    headers['content-encoding'] = coding;
  }
  headers['content-type'] = content.contentType;
  headers['content-length'] = body.length;
  headers.etag = coding ? `"${known.tag}-${coding}"` : `"${known.tag}"`;
  return { headers, body };
}

function sameBody({ headers: asked }: Passage, { headers, coding, raw, body }: Whole): Body {
  if (coding !== undefined && accepts(asked['accept-encoding'], coding)) {
    return { headers: { ...headers, 'content-encoding': coding, 'content-length': raw.length }, body: raw };
  }
  const etag = coding !== undefined && headers.etag && { etag: headers.etag.replace(/^"/, 'W/"') };
  return { headers: { ...headers, ...etag, 'content-length': body.length }, body };
}

function streamedBody({ visit, profile }: Passage, { headers, body }: Streamed): Body {
  if (visit.method === 'HEAD') body.destroy();
  const unmeasured = !profile.chunks && headers['content-length'] === undefined;
  return {
    headers: unmeasured ? { ...headers, connection: 'close' } : headers,
    body: visit.method === 'HEAD' ? EMPTY : body,
  };
}

/** Under the gateway, what a browser might run and we have not made safe is only ever text or a download. */
function disarm(headers: OutgoingHttpHeaders): void {
  const kind = mediaKindOf(headers['content-type']?.toString());
  if (kind === 'xml') headers['content-type'] = 'text/plain';
  else if (kind === 'html' || kind === 'svg' || kind === 'unlabelled')
    headers['content-type'] = 'application/octet-stream';
}

export async function finish(passage: Passage, loaded: Loaded, product: Product): Promise<Answer> {
  const { visit, rule, profile } = passage;
  const { content, match } = product;
  const sent = content
    ? await changedBody(passage, loaded.headers, content)
    : loaded.whole
      ? sameBody(passage, loaded)
      : streamedBody(passage, loaded);
  if (visit.gateway && !content) disarm(sent.headers);
  const target = redirectTarget(loaded, passage.url);
  const headers = headersForDevice(passage, sent.headers, target);
  if (content || match) withVary(headers);
  if (product.fleeting) headers['cache-control'] = 'no-store';
  else if (rule?.owner !== undefined) headers['cache-control'] = 'private, no-cache';
  if (rule)
    headers['subpage-rule'] = rule.name.replace(/[^ -~]+/g, (text) =>
      encodeURIComponent(text.toWellFormed()),
    );
  if (match) headers['subpage-match'] = match;

  const status = product.status ?? (target ? redirectStatusFor(passage, loaded.status) : loaded.status);
  const report = {
    profile: profile.name,
    rule: rule?.name,
    match,
    cache: loaded.cache,
    bytesIn: loaded.whole ? loaded.bytesIn : undefined,
    error: loaded.whole ? product.refusal : loaded.unreadable,
  };
  const validators = {
    etag: headers.etag?.toString(),
    'last-modified': headers['last-modified']?.toString(),
  };
  if (
    status === 200 &&
    loaded.whole &&
    passage.method === 'GET' &&
    isNotModified(visit.headers, validators)
  ) {
    for (const name of ['content-length', 'content-type', 'content-encoding']) delete headers[name];
    return { status: 304, headers, body: EMPTY, report };
  }
  return { status, headers, body: sent.body, report };
}
