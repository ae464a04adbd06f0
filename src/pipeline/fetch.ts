/** Asks the origin, over the scheme and with the cookies that the device would have used if it could. */
import type { IncomingHttpHeaders } from 'node:http';
import { PORTAL_HOST } from '../base/portal-host.js';
import { parseDuration } from '../base/quantities.js';
import type { Rule } from '../rules/rule.js';
import type { JarStore } from '../store/jars.js';
import type { Streamed, Whole } from '../upstream/loaded.js';
import type { Upstream } from '../upstream/upstream.js';
import { newVisitor, prefixWith } from './device/gateway.js';
import { cookieHeaderFor, keepCookies } from './device/jars.js';
import { withCookiesSet } from './device/plain-cookies.js';
import { isWrongScheme, type Schemes } from './device/schemes.js';
import { jarOf, type Passage } from './passage.js';

export type Loaded = Whole | Streamed;

export interface FetchParts {
  readonly upstream: Upstream;
  readonly jars: JarStore;
  readonly schemes: Schemes;
  readonly hasGateway: boolean;
  /** Whether a response's body is needed whole. */
  wants(passage: Passage, status: number, headers: IncomingHttpHeaders): boolean;
  ruleFor(passage: Passage, url: URL): Promise<Rule | undefined>;
}

const MOST_UPGRADES = 3;

export function lifetimeOf(rule: Pick<Rule, 'lifetime'> | undefined): number | undefined {
  return rule?.lifetime === undefined ? undefined : parseDuration(String(rule.lifetime));
}

export function redirectTarget(
  { status, headers }: Pick<Loaded, 'status' | 'headers'>,
  base: URL,
): URL | undefined {
  const isRedirect = [301, 302, 303, 307, 308].includes(status) && headers.location !== undefined;
  return (isRedirect && URL.parse(String(headers.location), base.href)) || undefined;
}

function headersFor({ headers, rule, plain }: Passage, url: URL): IncomingHttpHeaders {
  const sent = { ...headers };
  if (rule?.userAgent !== undefined) {
    sent['user-agent'] = rule.userAgent;
    for (const name in sent) if (name.startsWith('sec-ch-ua')) delete sent[name];
  }
  for (const name of plain ? (['origin', 'referer'] as const) : []) {
    if (URL.parse(sent[name] ?? '')?.host === url.host)
      sent[name] = sent[name]?.replace(/^http:/, url.protocol);
  }
  return sent;
}

async function loadAt(passage: Passage, url: URL, parts: FetchParts): Promise<Loaded> {
  const { visit, rule, method, body } = passage;
  const jar = jarOf(passage);
  if (jar) {
    const cookie = await cookieHeaderFor(parts.jars, jar, url);
    if (cookie === undefined) delete passage.headers.cookie;
    else passage.headers.cookie = cookie;
  }
  const loaded = await parts.upstream.load({
    method,
    url,
    headers: headersFor(passage, url),
    body,
    signal: visit.signal,
    lifetime: lifetimeOf(rule),
    variant: rule?.userAgent,
    wants: (status, headers) => parts.wants(passage, status, headers),
  });
  passage.url = url;
  return loaded;
}

async function loadByEitherScheme(passage: Passage, parts: FetchParts): Promise<Loaded> {
  const [first = passage.url, second] = parts.schemes.candidates(passage.url, passage.method);
  return loadAt(passage, first, parts).catch((error: unknown) => {
    if (!second || !isWrongScheme(error, first)) throw error;
    return loadAt(passage, second, parts);
  });
}

async function takeCookies(passage: Passage, loaded: Loaded, parts: FetchParts): Promise<void> {
  const lines = [loaded.headers['set-cookie'] ?? []].flat();
  if (lines.length === 0) return;
  passage.setCookies.push(...lines);
  if (!passage.profile.cookies && !jarOf(passage) && passage.visit.entrance === 'proxy' && parts.hasGateway) {
    const visitor = newVisitor();
    const base = `http://${PORTAL_HOST}`;
    passage.gateway = { base, visitor, prefix: base + prefixWith(visitor), addressBox: '' };
  }
  const jar = jarOf(passage);
  if (jar) await keepCookies(parts.jars, jar, passage.url, lines);
}

export async function fetchOrigin(passage: Passage, parts: FetchParts): Promise<Loaded> {
  let loaded = await (passage.plain
    ? loadByEitherScheme(passage, parts)
    : loadAt(passage, passage.url, parts));
  for (let hop = 0; ; hop += 1) {
    await takeCookies(passage, loaded, parts);
    if (!passage.plain) return loaded;
    const next = redirectTarget(loaded, passage.url);
    if (!next) parts.schemes.noteAnswered(passage.url);
    if (next?.protocol !== 'https:') return loaded;
    parts.schemes.noteSecure(next.origin);
    // The device would only be sent back to the `http:` URL that it came from, so we follow the upgrade.
    const isUpgrade = passage.url.protocol === 'http:' && next.hostname === passage.url.hostname;
    if (!isUpgrade || hop === MOST_UPGRADES || (passage.method !== 'GET' && loaded.status < 307))
      return loaded;
    if (!loaded.whole) loaded.body.destroy();
    const cookie = withCookiesSet(passage.headers.cookie, passage.setCookies);
    if (cookie !== undefined) passage.headers.cookie = cookie;
    passage.rule = await parts.ruleFor(passage, next);
    loaded = await loadAt(passage, next, parts);
  }
}
