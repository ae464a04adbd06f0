/** Fetches the images, fonts and style sheets of one refresh. A file that fails is simply missing. */
import { legacyHookDecode, normalizeEncoding } from '@exodus/bytes/encoding.js';
import { sha256 } from '../../base/tokens.js';
import type { Asset } from '../../store/clip-archive-writer.js';
import type { Fetched } from '../../upstream/follow.js';
import type { Upstream } from '../../upstream/upstream.js';

const AT_ONCE = 4;
const MOST_FILES = 500;

export interface FileFetcher {
  /** A style sheet or a sprite. `charset` is for one that declares none. */
  text(url: string, charset: string): Promise<{ url: string; text: string } | undefined>;
  /** Those that could be had, by URL. Each URL is asked for once. */
  assets(urls: readonly string[]): Promise<Map<string, Asset>>;
}

interface Options {
  readonly upstream: Upstream;
  readonly pageUrl: string;
  readonly userAgent: string;
  readonly mostBytes: number;
  /** Time for all the text files, and again for each call of `assets`. */
  readonly patience: number;
  readonly signal: AbortSignal;
}

export function toAsset(type: string, bytes: Buffer): Asset {
  return { hash: sha256(bytes), type, bytes };
}

/** Browsers tell most images by their bytes, whatever the label. Markup in place of one is an error page. */
function assetOf({ headers, body }: Fetched): Asset | undefined {
  const type = /^(image|font)\/[\w.+-]+/.exec(String(headers['content-type']).toLowerCase())?.[0];
  const isMarkup = /^\s*(<|$)/.test(body.toString('utf8', 0, 256));
  return isMarkup && type !== 'image/svg+xml' ? undefined : toAsset(type ?? 'application/octet-stream', body);
}

/** In the order of CSS: a byte order mark, the header, `@charset`, and then the page's own charset. */
function textOf({ headers, body }: Fetched, fallback: string): string {
  const labels = [
    /charset="?([\w-]+)/i.exec(String(headers['content-type']))?.[1],
    /^@charset "(?!utf-16)([\w-]+)";/i.exec(body.toString('latin1', 0, 64))?.[1],
  ];
  return legacyHookDecode(body, labels.find((label) => label && normalizeEncoding(label)) ?? fallback);
}

export function createFileFetcher(options: Options): FileFetcher {
  const { upstream, userAgent, mostBytes, patience, signal } = options;
  const headers = {
    referer: new URL('/', options.pageUrl).href,
    'user-agent': userAgent,
  };
  const fetched = new Map<string, Asset | undefined>();
  let sheetsDeadline = 0;
  let bytes = 0;

  async function fetchFile(url: string, deadline: number): Promise<Fetched | undefined> {
    const time = deadline - Date.now();
    if (time <= 0 || !/^https?:/.test(url)) return undefined;
    const late = new AbortController();
    const timer = setTimeout(() => late.abort(), time);
    const answer = await upstream
      .fetch(url, { headers, fresh: true, signal: AbortSignal.any([signal, late.signal]) })
      .catch(() => undefined)
      .finally(() => clearTimeout(timer));
    signal.throwIfAborted();
    return answer?.status === 200 ? answer : undefined;
  }

  return {
    async text(url, charset) {
      sheetsDeadline ||= Date.now() + patience;
      const answer = await fetchFile(url, sheetsDeadline);
      return answer && { url: answer.url.href, text: textOf(answer, charset) };
    },
    async assets(urls) {
      const deadline = Date.now() + patience;
      const wanted = [...new Set(urls)]
        .filter((url) => !fetched.has(url))
        .slice(0, MOST_FILES)
        .values();
      async function work(): Promise<void> {
        for (const url of wanted) {
          const answer = bytes < mostBytes ? await fetchFile(url, deadline) : undefined;
          const asset = answer && bytes + answer.body.length <= mostBytes ? assetOf(answer) : undefined;
          bytes += asset?.bytes.length ?? 0;
          fetched.set(url, asset);
        }
      }
      await Promise.all(Array.from({ length: AT_ONCE }, work));
      const entries = urls.map((url) => [url, fetched.get(url)] as const);
      return new Map(entries.filter((entry): entry is [string, Asset] => entry[1] !== undefined));
    },
  };
}
