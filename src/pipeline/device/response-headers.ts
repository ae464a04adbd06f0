/** The origin's redirects, cookies and policies, put so that they work on the device. */
import type { OutgoingHttpHeaders } from 'node:http';
import { isSmall } from '../../devices/profile.js';
import { rewriteRefresh, writeUrl } from '../../transcode/links.js';
import { withControl } from '../control.js';
import { linksOf, type Passage, rewritesLinks } from '../passage.js';
import { gatewayResponseHeaders } from './gateway.js';
import { cookieForDevice } from './plain-cookies.js';

/** Each would send the device to `https:`, or to the origin past us. */
const TLS_HEADERS = ['strict-transport-security', 'content-security-policy', 'alt-svc', 'link'];

/** The nearest code that the device knows. Every device knows 302. */
export function redirectStatusFor({ profile }: Passage, status: number): number {
  if (profile.redirects.includes(status)) return status;
  return status === 308 && profile.redirects.includes(301) ? 301 : 302;
}

function locationFor(passage: Passage, target: URL): string {
  const { control, url, visit, profile } = passage;
  // The link to the full page must still lead to a full page after a redirect within the site.
  const keepsOff = control.off && target.hostname === url.hostname;
  const written = writeUrl(keepsOff ? withControl(target, 'off') : target, linksOf(passage));
  // HTTP/1.0 asks for an absolute URL here.
  return isSmall(profile) && written.startsWith('/')
    ? (visit.gateway?.base ?? visit.url.origin) + written
    : written;
}

export function headersForDevice(
  passage: Passage,
  given: OutgoingHttpHeaders,
  target: URL | undefined,
): OutgoingHttpHeaders {
  const { visit, plain, siteOrigin, setCookies, control } = passage;
  const headers = visit.gateway ? gatewayResponseHeaders(given) : given;
  if (target && (control.off || rewritesLinks(passage))) headers.location = locationFor(passage, target);
  if (!rewritesLinks(passage)) return headers;
  if (visit.gateway && !target) delete headers.location;
  const refresh =
    headers.refresh && rewriteRefresh(String(headers.refresh), passage.url.href, linksOf(passage));
  if (refresh) headers.refresh = refresh;
  else delete headers.refresh;
  if (visit.gateway) return headers;
  const drop = { secure: plain || !visit.secure, domain: siteOrigin !== undefined };
  if (drop.secure) for (const name of TLS_HEADERS) delete headers[name];
  if (setCookies.length > 0) headers['set-cookie'] = setCookies.map((line) => cookieForDevice(line, drop));
  return headers;
}
