/** Turns the device's request into the one that the origin expects. */
import { readWithin } from '../base/files.js';
import type { Limits } from '../base/limits.js';
import { isSmall } from '../devices/profile.js';
import { checkFormToken, FORM_TOKEN_FIELD, gatewayRequestHeaders } from './device/gateway.js';
import { cookiesForOrigin } from './device/plain-cookies.js';
import type { Passage } from './passage.js';

/** We read what the device cannot, so its own Accept would only narrow the choice. */
const BROWSER_ACCEPT = 'text/html,application/xhtml+xml,image/*;q=0.9,*/*;q=0.8';

export function prepareHeaders(passage: Passage): void {
  const { visit, profile, gateway, siteOrigin } = passage;
  const headers = gateway
    ? gatewayRequestHeaders(passage.headers, passage.method, passage.url)
    : passage.headers;
  delete headers['subpage-profile'];
  if (isSmall(profile)) {
    headers.accept = BROWSER_ACCEPT;
    delete headers['accept-charset'];
  }
  if (!profile.compression) delete headers['accept-encoding'];
  if (headers.cookie !== undefined) headers.cookie = cookiesForOrigin(headers.cookie);
  if (siteOrigin !== undefined) {
    for (const name of ['origin', 'referer'] as const) {
      const from = URL.parse(headers[name] ?? '');
      if (from?.host !== visit.url.host) continue;
      headers[name] = name === 'origin' ? siteOrigin : siteOrigin + from.pathname + from.search;
    }
  }
  passage.headers = headers;
}

/** Puts a form's fields back in the site's charset, and takes ours out. `siteCharset` is the host's last seen. */
export async function prepareForm(
  passage: Passage,
  limits: Limits,
  siteCharset: string | undefined,
): Promise<void> {
  const { visit, profile, gateway, headers, method } = passage;
  if (!gateway && !isSmall(profile)) return;
  const isPost = method !== 'GET';
  if (!isPost && !passage.url.search.includes('subpage-')) return;
  const { recodeForm, recodeQuery } = await import('../transcode/forms/recode.js');
  const options = { deviceCharset: profile.charset, take: [FORM_TOKEN_FIELD] };
  if (!isPost) {
    passage.url = new URL(passage.url);
    passage.url.search = recodeQuery(passage.url.search, options).search;
    return;
  }
  const sent = visit.body ? await readWithin(visit.body, 'The form', 'formBytes', limits) : Buffer.alloc(0);
  const { bytes, taken } = recodeForm(
    { bytes: sent, contentType: headers['content-type'] ?? '' },
    // A modern browser obeys the form's `accept-charset`, so what it sends needs no recoding.
    { ...options, siteCharset: isSmall(profile) ? siteCharset : undefined },
  );
  if (gateway) checkFormToken(gateway, visit.user, passage.url, taken[FORM_TOKEN_FIELD]);
  passage.body = Buffer.from(bytes);
  headers['content-length'] = String(bytes.length);
}
