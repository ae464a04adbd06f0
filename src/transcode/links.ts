/** How the URLs in a page are written for the device. */

/** The keys are tried in this order. With none, a URL is written absolute, as it is. */
export interface Links {
  /** Origins, and what stands in the place of each. An empty string gives root-relative URLs. */
  readonly origins?: Readonly<Record<string, string>>;
  /** Put before every other URL, such as `/go/`. */
  readonly gateway?: string;
  /** Write `https:` as `http:`, for a device with no TLS. */
  readonly plainHttp?: boolean;
}

export type UrlUse = 'link' | 'form' | 'frame' | 'image' | 'media' | 'style';

/** Gives the text that stands for a URL, or nothing when the URL is to be dropped. */
export type UrlWriter = (url: URL, use: UrlUse) => string | undefined;

const CONTACT_SCHEMES = /^(mailto|tel|sms|wtai|geo|ftp|gopher|gemini|news|irc|xmpp|magnet|webcal):$/;
const INERT_DATA = /^(image|font|audio|video)\/|^application\/(x-)?font/i;

export function isWeb(url: URL): boolean {
  return url.protocol === 'http:' || url.protocol === 'https:';
}

export function resolveUrl(address: string | undefined, base: string): URL | undefined {
  return address === undefined ? undefined : (URL.parse(address, base) ?? undefined);
}

/** Whether following or loading the URL in this way can run no script. */
export function isHarmless(url: URL, use: UrlUse): boolean {
  if (url.protocol === 'data:') return (use === 'image' || use === 'media') && INERT_DATA.test(url.pathname);
  return isWeb(url) || (use === 'link' && CONTACT_SCHEMES.test(url.protocol));
}

export function writeUrl(url: URL, { origins, gateway, plainHttp }: Links): string {
  if (!isWeb(url)) return url.href;
  const prefix = origins?.[url.origin];
  if (prefix !== undefined) {
    // A path that starts with two slashes would be read as another host.
    const guard = prefix === '' && url.pathname.startsWith('//') ? '/.' : '';
    return prefix + guard + url.pathname + url.search + url.hash;
  }
  if (gateway !== undefined) return gateway + url.href;
  return plainHttp ? url.href.replace(/^https:/, 'http:') : url.href;
}

/** A Refresh header, or the content of `<meta http-equiv="refresh">`. */
export function parseRefresh(value: string): { seconds: number; address?: string } | undefined {
  const [, seconds, rest] = /^\s*(\d+)[\d.]*(?:$|[\s;,]+(?:url\s*=\s*)?(.*))/is.exec(value) ?? [];
  if (seconds === undefined) return undefined;
  const address = /^(["'])(.*?)(?:\1|$)/s.exec(rest ?? '')?.[2] ?? rest?.trim();
  return { seconds: Number(seconds), address: address || undefined };
}

/** Nothing for a value that a browser would ignore, or that leads off the web. */
export function rewriteRefresh(value: string, base: string, links: Links | UrlWriter): string | undefined {
  const refresh = parseRefresh(value);
  if (!refresh?.address) return refresh && String(refresh.seconds);
  const url = resolveUrl(refresh.address, base);
  if (!url || !isWeb(url)) return undefined;
  const written = typeof links === 'function' ? links(url, 'link') : writeUrl(url, links);
  return written && `${refresh.seconds}; url=${written}`;
}
