/** Cookie jars on the server, for the gateway and for devices that hold no cookies. */
import { createRequire } from 'node:module';
import type * as ToughCookie from 'tough-cookie';
import { sha256 } from '../../base/tokens.js';
import type { JarKey, JarStore } from '../../store/jars.js';

/** A cookie with no date of its own lasts as long as this. */
const SESSION_MS = 7 * 86_400_000;
const LONGEST_MS = 400 * 86_400_000;
/** What browsers allow. */
const MOST_COOKIES_PER_SITE = 180;
const MOST_COOKIE_BYTES = 4096;

const require = createRequire(import.meta.url);
/** It brings the list of public suffixes, which is slow to load, and most proxies never keep a jar. */
const library = (): typeof ToughCookie => require('tough-cookie');

/** The registrable domain, within which hosts may share cookies. */
export function siteOf({ hostname }: URL): string {
  return library().getPublicSuffix(hostname, { allowSpecialUseDomain: true, ignoreError: true }) ?? hostname;
}

export async function cookieHeaderFor(store: JarStore, key: JarKey, url: URL): Promise<string | undefined> {
  const { Cookie, CookieJar, cookieCompare } = library();
  const jar = new CookieJar(undefined, { looseMode: true, allowSecureOnLocal: false });
  for (const stored of await store.cookies(key, siteOf(url), Date.now())) {
    const cookie = Cookie.fromJSON(stored);
    if (cookie) await jar.store.putCookie(cookie);
  }
  const cookies = jar.getCookiesSync(url.href).sort(cookieCompare);
  return cookies.map((cookie) => cookie.cookieString()).join('; ') || undefined;
}

/** Keeps the cookies that a browser would accept from `url`. */
export async function keepCookies(
  store: JarStore,
  key: JarKey,
  url: URL,
  setCookies: readonly string[],
): Promise<void> {
  const { Cookie, CookieJar } = library();
  const judge = new CookieJar(undefined, { looseMode: true });
  const [site, now] = [siteOf(url), Date.now()];
  let room = MOST_COOKIES_PER_SITE - (await store.cookies(key, site, now)).length;
  for (const line of setCookies.filter((each) => each.length <= MOST_COOKIE_BYTES)) {
    // The library refuses `Domain=` on an IP address or a one-word host, even when it names that very host.
    const parsed = Cookie.parse(line, { loose: true });
    if (parsed?.domain === url.hostname && site === url.hostname && !/\.[a-z]/i.test(site))
      parsed.domain = null;
    const cookie = parsed && judge.setCookieSync(parsed, url.href, { ignoreError: true });
    if (!cookie) continue;
    const expiry = cookie.expiryTime(new Date(now)) ?? Number.POSITIVE_INFINITY;
    const expiresAt = Number.isFinite(expiry)
      ? Math.min(expiry, now + LONGEST_MS)
      : expiry < 0
        ? 0
        : now + SESSION_MS;
    if (expiresAt > now && room-- <= 0) continue;
    const name = sha256(`${cookie.domain} ${cookie.path} ${cookie.key}`).slice(0, 32);
    await store.save(key, site, { key: name, cookie: JSON.stringify(cookie), expiresAt });
  }
}
