/** An origin's answer, either read whole and decoded, or left exactly as it came. */
import { createHash } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';
import { finished, Readable } from 'node:stream';
import { SubpageError } from '../base/errors.js';
import { type Limits, overLimit } from '../base/limits.js';
import { appliedCodings, codingRefusal, decode } from './codings.js';
import type { OriginResponse } from './request.js';

export type CacheOutcome = 'hit' | 'miss' | 'revalidated' | 'joined' | 'bypass';

export interface Content {
  readonly whole: true;
  readonly status: number;
  /** Without Content-Length and Content-Encoding. */
  readonly headers: IncomingHttpHeaders;
  readonly body: Buffer;
  /** The body as it was sent, under `coding`. */
  readonly raw: Buffer;
  readonly coding: string | undefined;
  /** A hash of status, type and body. */
  readonly id: string;
  /** The size as it was sent, whether now or when it was cached. */
  readonly bytesIn: number;
}

export interface Whole extends Content {
  readonly cache: CacheOutcome;
  /** Meant for this requester alone. */
  readonly private: boolean;
}

export interface Streamed extends OriginResponse {
  readonly whole: false;
  readonly cache: 'bypass';
  /** Why it is not whole, though that was wanted. */
  readonly unreadable?: SubpageError | undefined;
}

export interface ReadBounds {
  readonly limits: Limits;
  /** For the whole body, so that an origin cannot hold memory for ever by sending a byte now and then. */
  readonly readTime: number;
}

export function streamed(response: OriginResponse, unreadable?: SubpageError): Streamed {
  return { ...response, whole: false, cache: 'bypass', unreadable };
}

/** All of `body`; or, if it runs over the limit, nothing, with what was read put back. */
function collect(body: Readable, { limits, readTime }: ReadBounds): Promise<Buffer | undefined> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let length = 0;
    const timer = setTimeout(() => {
      body.destroy(
        new SubpageError('origin-timeout', 'The site took too long to send the page (upstream.timeout).'),
      );
    }, readTime);
    const unwatch = finished(body, (error) => {
      clearTimeout(timer);
      if (error) reject(error);
      else resolve(Buffer.concat(chunks, length));
    });
    body.on('readable', function take(): void {
      for (let chunk = body.read(); chunk !== null; chunk = body.read()) {
        chunks.push(chunk);
        length += chunk.length;
        if (length <= limits.pageBytes) continue;
        clearTimeout(timer);
        unwatch();
        body.off('readable', take);
        for (const taken of chunks.splice(0).reverse()) body.unshift(taken);
        resolve(undefined);
        return;
      }
    });
  });
}

export async function readWhole(response: OriginResponse, bounds: ReadBounds): Promise<Content | Streamed> {
  const { limits } = bounds;
  const { status } = response;
  const { 'content-length': length, 'content-encoding': encoding, ...headers } = response.headers;
  const refusal = codingRefusal(encoding);
  if (refusal) return streamed(response, refusal);
  const raw = Number(length) > limits.pageBytes ? undefined : await collect(response.body, bounds);
  if (!raw) return streamed(response, overLimit('The page', 'pageBytes', limits, 502));
  try {
    const body = await decode(raw, encoding, limits);
    const id = createHash('sha512-256')
      .update(`${status} ${headers['content-type']}\n`)
      .update(body)
      .digest('base64url');
    const coding = body === raw ? undefined : appliedCodings(encoding).join(', ');
    return { whole: true, status, headers, body, raw, coding, id, bytesIn: raw.length };
  } catch (error) {
    if (!(error instanceof SubpageError && error.kind === 'limit')) throw error;
    return streamed({ ...response, body: Readable.from([raw], { objectMode: false }) }, error);
  }
}
