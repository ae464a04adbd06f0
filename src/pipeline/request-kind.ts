/** What a request is for, as far as its headers tell. */
import type { IncomingHttpHeaders } from 'node:http';

const FRAGMENT_HEADERS = ['hx-request', 'x-pjax', 'turbo-frame'];

/** A page for the window itself: not a frame, and nothing that a script fetches. */
export function isTopLevel(headers: IncomingHttpHeaders): boolean {
  if (headers['x-requested-with'] === 'XMLHttpRequest' || FRAGMENT_HEADERS.some((name) => name in headers))
    return false;
  const destination = headers['sec-fetch-dest'];
  if (destination !== undefined) return destination === 'document';
  // Over plain HTTP a browser sends no Sec-Fetch headers, but it names HTML in Accept only when it navigates.
  const fromBrowserPage =
    headers.referer !== undefined && /WebKit\/|Firefox\//.test(headers['user-agent'] ?? '');
  return !fromBrowserPage || (headers.accept ?? '').includes('html');
}

/** False for what a script fetches, which it may need byte for byte. */
export function mayShowImage(headers: IncomingHttpHeaders): boolean {
  const destination = headers['sec-fetch-dest'];
  return destination === undefined || destination === 'image' || destination === 'document';
}

export function forbidsTransform(headers: {
  readonly 'cache-control'?: string | string[] | undefined;
}): boolean {
  return /\bno-transform\b/i.test(String(headers['cache-control'] ?? ''));
}
