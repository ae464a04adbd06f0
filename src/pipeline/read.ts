/** Reads a rule's own page for the portal, the archive and the command line, where no device is asking. */
import { SubpageError } from '../base/errors.js';
import type { Limits } from '../base/limits.js';
import { loggableUrl } from '../base/log.js';
import type { Browser } from '../browser/browser.js';
import type { TagList, TagRange } from '../html/tag-list.js';
import { pageUrlOf, type Rule, type RuleSpec } from '../rules/rule.js';
import type { Upstream } from '../upstream/upstream.js';
import { lifetimeOf } from './fetch.js';
import { EVERYONE } from './learning/audience.js';
import type { Finder } from './learning/finder.js';
import { sniffedKindOf } from './media.js';
import { ownSource, sourceOf } from './treatments/treatment.js';
import type { PageSource } from './visit.js';
import { type Finding, parseSource } from './work/match-page.js';

export interface SourceRequest extends Pick<RuleSpec, 'userAgent' | 'lifetime' | 'render' | 'window'> {
  readonly url: string;
  /** Ask the origin, even when the cache holds the page. */
  readonly fresh?: boolean | undefined;
  readonly signal?: AbortSignal | undefined;
}

export interface ReadOptions extends Pick<SourceRequest, 'fresh' | 'signal'> {
  /** In place of fetching the rule's page. */
  readonly source?: PageSource | undefined;
  /** When false, nothing is stored or logged. */
  readonly learn?: boolean | undefined;
  /** The element that now lies nearest to the rule's rectangle. */
  readonly near?: TagRange | undefined;
}

export interface Reading extends Finding {
  readonly url: string;
  readonly source: PageSource;
  readonly bytesIn: number;
}

export interface Reader {
  read(rule: Rule, options?: ReadOptions): Promise<Reading>;
  /** With no cookies. An answer other than 200 throws, with its status and headers as the cause. */
  fetchSource(request: SourceRequest): Promise<PageSource>;
  /** The tag list that a reading's ranges index. */
  parse(source: PageSource, rule?: Pick<RuleSpec, 'charset'>): TagList;
}

/** Sent when a rule names no User-Agent. Sites give a desktop browser their fullest markup. */
export const DEFAULT_USER_AGENT =
  'Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0.0.0 Safari/537.36';

function refused(url: URL, cause: { status: number; headers?: unknown }): SubpageError {
  return new SubpageError('origin-invalid', `${loggableUrl(url)} answered with status ${cause.status}.`, {
    cause,
  });
}

export async function fetchSource(
  request: SourceRequest,
  upstream: Upstream,
  browser: Browser,
): Promise<PageSource> {
  const { userAgent = DEFAULT_USER_AGENT, window, fresh, signal } = request;
  if (request.render) {
    const { url, status, html } = await browser.render(request.url, { userAgent, window, signal });
    if (status !== 200) throw refused(new URL(url), { status });
    return ownSource(html, url);
  }
  const page = await upstream.fetch(request.url, {
    headers: {
      'user-agent': userAgent,
      accept: 'text/html,application/xhtml+xml,*/*;q=0.8',
      'accept-encoding': 'gzip, deflate, br',
    },
    variant: userAgent,
    lifetime: lifetimeOf(request),
    fresh,
    signal,
  });
  const { url, status, headers, body } = page;
  if (status !== 200) throw refused(url, { status, headers });
  if (sniffedKindOf(headers['content-type'], body) !== 'html') {
    throw new SubpageError('origin-invalid', `${loggableUrl(url)} is not an HTML page.`);
  }
  return { ...sourceOf(page, page), sentBytes: page.bytesIn };
}

/** The request for a rule's own page. */
export function requestFor(rule: RuleSpec): SourceRequest {
  const url = pageUrlOf(rule);
  if (url !== undefined) return { ...rule, url };
  throw new SubpageError(
    'bad-input',
    `The rule "${rule.name}" has a wildcard in "match", so it needs a "url" to fetch.`,
  );
}

export function createReader(parts: {
  upstream: Upstream;
  browser: Browser;
  finder: Finder;
  limits: Limits;
}): Reader {
  const { upstream, browser, finder, limits } = parts;
  return {
    fetchSource: (request) => fetchSource(request, upstream, browser),
    parse: (source, rule) => parseSource(source, limits, rule?.charset),
    async read(rule, { source: given, fresh, signal, learn, near } = {}) {
      const source = given ?? (await fetchSource({ ...requestFor(rule), fresh, signal }, upstream, browser));
      const finding = await finder.find(rule, source, { audience: EVERYONE, learn, near, signal });
      return { ...finding, url: source.url, source, bytesIn: source.sentBytes ?? source.bytes.length };
    },
  };
}
