/** Content codings: those that origins send us, and those that we send clients. */
import { promisify } from 'node:util';
import zlib from 'node:zlib';
import { codeOf, SubpageError } from '../base/errors.js';
import { type Limits, overLimit } from '../base/limits.js';
import { tokensOf } from './headers.js';

export type Coding = 'br' | 'gzip';
type Decoder = (raw: Buffer, options: { maxOutputLength: number; chunkSize: number }) => Promise<Buffer>;

const gunzip = promisify(zlib.gunzip);
const inflate = promisify(zlib.inflate);
const inflateRaw = promisify(zlib.inflateRaw);
const gzip = promisify(zlib.gzip);
const brotliCompress = promisify(zlib.brotliCompress);

const GZIP_HEAD = 10;
const GZIP_TAIL = 8;

function hasZlibHeader(raw: Buffer): boolean {
  return raw.length > 1 && raw.readUInt8(0) % 16 === 8 && raw.readUInt16BE(0) % 31 === 0;
}

/** Scripts often print a comment after their compressed page. Browsers stop at the end of the gzip data. */
const gunzipToEnd: Decoder = (raw, options) =>
  gunzip(raw, options).catch(async (error: unknown) => {
    if (codeOf(error) === 'ERR_BUFFER_TOO_LARGE') throw error;
    const measured: unknown = await inflateRaw(raw.subarray(GZIP_HEAD), { ...options, info: true });
    const { bytesWritten } = (measured as { engine: zlib.InflateRaw }).engine;
    return gunzip(raw.subarray(0, GZIP_HEAD + bytesWritten + GZIP_TAIL), options);
  });

const DECODERS = new Map<string, Decoder>([
  ['gzip', gunzipToEnd],
  ['x-gzip', gunzipToEnd],
  ['deflate', (raw, options) => (hasZlibHeader(raw) ? inflate : inflateRaw)(raw, options)],
  ['br', promisify(zlib.brotliDecompress)],
]);

/** Real codings that Node lacks. Any other label, such as `none` or `utf-8`, is ignored, as in browsers. */
const UNDECODABLE = new Set(['zstd', 'compress', 'x-compress', 'dcb', 'dcz', 'aes128gcm']);
const MOST_LAYERS = 3;

/** Below this, handing the work to a thread costs more than doing it. */
const COMPRESS_INLINE_BYTES = 16_384;

export const DECODABLE = 'gzip, deflate, br';

function weightOf(acceptEncoding: string | string[] | undefined, coding: string): number {
  let otherwise = 0;
  for (const member of String(acceptEncoding ?? '')
    .toLowerCase()
    .split(',')) {
    const [name, weight = 'q=1'] = member.split(';').map((part) => part.trim());
    if (name === coding) return Number(weight.slice(2)) || 0;
    if (name === '*') otherwise = Number(weight.slice(2)) || 0;
  }
  return otherwise;
}

export function accepts(acceptEncoding: string | string[] | undefined, coding: string): boolean {
  return weightOf(acceptEncoding, coding) > 0;
}

/** What to ask of an origin, so that we can read its answer and the client can take it untouched. */
export function sharedCodings(acceptEncoding: string | string[] | undefined): string {
  return (
    tokensOf(DECODABLE)
      .filter((coding) => accepts(acceptEncoding, coding))
      .join(', ') || 'identity'
  );
}

export function chooseCoding(acceptEncoding: string | string[] | undefined): Coding | undefined {
  const forBrotli = weightOf(acceptEncoding, 'br');
  const forGzip = weightOf(acceptEncoding, 'gzip');
  if (forBrotli > 0 && forBrotli >= forGzip) return 'br';
  return forGzip > 0 ? 'gzip' : undefined;
}

export function isCompressible(contentType: string | undefined): boolean {
  return /^\s*(text\/|[^;]*[/+](xml|json|javascript)\s*(;|$))/i.test(contentType ?? '');
}

export async function compress(body: Buffer, coding: Coding): Promise<Buffer> {
  const inline = body.length < COMPRESS_INLINE_BYTES;
  if (coding === 'gzip') return inline ? zlib.gzipSync(body) : gzip(body);
  const params = {
    [zlib.constants.BROTLI_PARAM_QUALITY]: 4,
    [zlib.constants.BROTLI_PARAM_SIZE_HINT]: body.length,
  };
  return inline ? zlib.brotliCompressSync(body, { params }) : brotliCompress(body, { params });
}

/** The codings that were really applied, in order. */
export function appliedCodings(contentEncoding: string | undefined): string[] {
  return tokensOf(contentEncoding).filter((coding) => DECODERS.has(coding) || UNDECODABLE.has(coding));
}

/** Why a body under these codings cannot be read, if it cannot. */
export function codingRefusal(contentEncoding: string | undefined): SubpageError | undefined {
  const codings = appliedCodings(contentEncoding);
  if (codings.length <= MOST_LAYERS && codings.every((coding) => DECODERS.has(coding))) return undefined;
  return new SubpageError(
    'origin-invalid',
    `The site sent its answer as "${contentEncoding}", which was not asked for.`,
  );
}

export async function decode(
  raw: Buffer,
  contentEncoding: string | undefined,
  limits: Limits,
): Promise<Buffer> {
  const refusal = codingRefusal(contentEncoding);
  if (refusal) throw refusal;
  let body = raw;
  for (const coding of appliedCodings(contentEncoding).reverse()) {
    const decoder = DECODERS.get(coding);
    if (!decoder || body.length === 0) continue;
    // Each chunk is a trip to a thread, so make the first about as large as the result is likely to be.
    const chunkSize = Math.min(Math.max(body.length * 6, 1024), 2 ** 20);
    body = await decoder(body, { maxOutputLength: limits.inflatedBytes, chunkSize }).catch(
      (cause: unknown) => {
        throw codeOf(cause) === 'ERR_BUFFER_TOO_LARGE'
          ? overLimit('The inflated page', 'inflatedBytes', limits, 502)
          : new SubpageError('origin-invalid', `The site's answer is damaged: it is not valid ${coding}.`, {
              cause,
            });
      },
    );
  }
  return body;
}
