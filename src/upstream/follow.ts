/** The server's own fetch: a whole document, at the end of its redirects. */
import type { IncomingHttpHeaders } from 'node:http';
import { SubpageError } from '../base/errors.js';
import { DECODABLE } from './codings.js';
import type { Whole } from './loaded.js';
import type { LoadRequest, PageCache } from './page-cache.js';

export interface FetchOptions extends Omit<LoadRequest, 'url' | 'body' | 'wants'> {
  readonly body?: Buffer | undefined;
  /** The most to follow. With 0, a redirect is itself the answer. */
  readonly redirects?: number | undefined;
}

export interface Fetched extends Whole {
  readonly url: URL;
}

type Hop = LoadRequest & { readonly headers: IncomingHttpHeaders };

const REDIRECTS = new Set([301, 302, 303, 307, 308]);
const MOST_REDIRECTS = 20;

/** Where a Location leads. Its bytes arrive as Latin-1, and browsers escape them one by one. */
export function redirectTarget(location: string, from: URL): URL | undefined {
  const escaped = location.replace(
    /[\x80-\xff]/g,
    (byte) => `%${byte.charCodeAt(0).toString(16).toUpperCase()}`,
  );
  return URL.canParse(escaped, from.href) ? new URL(escaped, from) : undefined;
}

function nextHop(hop: Hop, status: number, location: string): Hop {
  const url = redirectTarget(location, hop.url);
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw new SubpageError(
      'origin-invalid',
      `${hop.url.host} redirects to something that is not a web address.`,
    );
  }
  const { authorization: _authorization, cookie: _cookie, ...anonymous } = hop.headers;
  const headers = url.origin === hop.url.origin ? hop.headers : anonymous;
  if (status !== 303 && !(status < 303 && hop.method === 'POST')) return { ...hop, url, headers };
  return { ...hop, url, method: 'GET', body: undefined, headers: { ...headers, 'content-type': undefined } };
}

export async function follow(
  load: PageCache['load'],
  address: URL | string,
  options: FetchOptions,
): Promise<Fetched> {
  const { redirects = MOST_REDIRECTS, ...request } = options;
  if (!URL.canParse(String(address))) throw new SubpageError('bad-input', `"${address}" is not a URL.`);
  const headers = {
    'user-agent': 'Subpage',
    accept: '*/*',
    ...request.headers,
    'accept-encoding': DECODABLE,
  };
  let hop: Hop = { ...request, url: new URL(address), headers, wants: () => true };
  for (let followed = 0; followed <= redirects; followed += 1) {
    const answer = await load(hop);
    if (!answer.whole) answer.body.destroy();
    const { location } = answer.headers;
    if (redirects > 0 && REDIRECTS.has(answer.status) && location !== undefined) {
      hop = nextHop(hop, answer.status, location);
    } else if (answer.whole) {
      return { ...answer, url: hop.url };
    } else {
      throw (
        answer.unreadable ?? new SubpageError('origin-invalid', `${hop.url.host} did not send a whole page.`)
      );
    }
  }
  throw new SubpageError('origin-invalid', `${hop.url.host} redirects more than ${redirects} times.`);
}
