/** One hop for a page or image: from memory, from a fetch that is already under way, or from the origin. */
import type { IncomingHttpHeaders } from 'node:http';
import { addAbortSignal, Readable } from 'node:stream';
import {
  type Asked,
  ageOf,
  type Copy,
  isFresh,
  isPersonal,
  isPrivate,
  mayUseCache,
  renewed,
  suits,
  toCopy,
} from './cache-rules.js';
import { sharedCodings } from './codings.js';
import { createCopies } from './copies.js';
import { type Flight, startFlight } from './flight.js';
import { isNotModified } from './headers.js';
import {
  type CacheOutcome,
  type ReadBounds,
  readWhole,
  type Streamed,
  streamed,
  type Whole,
} from './loaded.js';
import type { OriginRequest, OriginResponse } from './request.js';

export interface LoadRequest extends OriginRequest, Omit<Asked, 'headers'> {
  /** Whether an answer like this is to be read whole. */
  wants(status: number, headers: IncomingHttpHeaders): boolean;
}

export interface PageCache {
  load(request: LoadRequest): Promise<Whole | Streamed>;
  forget(url: URL): void;
}

interface PageCacheOptions extends ReadBounds {
  readonly maxBytes: number;
  send(request: OriginRequest): Promise<OriginResponse>;
}

type Wanted = LoadRequest & Asked;
type Fetched = { readonly copy: Copy; readonly cache: CacheOutcome } | Streamed;

/** The fetches under way for one URL, by variant. */
type Flights = Map<string | undefined, Flight<Fetched>>;

function keyOf(url: URL): string {
  return url.hash ? url.href.slice(0, -url.hash.length) : url.href;
}

function served(copy: Copy, cache: CacheOutcome): Whole {
  // Adding keys to a spread copy is several times slower, and this runs for every hit.
  const headers = Object.assign({}, copy.content.headers);
  if (cache === 'hit') headers.age = String(Math.floor(ageOf(copy) / 1000));
  return Object.assign({}, copy.content, { headers, cache, private: copy.private });
}

/** The client's validators may be those of a page that we changed, so a GET carries only the cache's own. */
function originHeaders({ method = 'GET', headers }: Wanted, held?: Copy): IncomingHttpHeaders {
  const sent = { ...headers, 'accept-encoding': sharedCodings(headers['accept-encoding']) };
  if (method !== 'GET') return sent;
  const validators = held?.content.headers;
  return { ...sent, 'if-none-match': validators?.etag, 'if-modified-since': validators?.['last-modified'] };
}

/** Makes up for the validators that `originHeaders` held back. */
function passedOn({ method = 'GET', headers }: Wanted, response: OriginResponse): Streamed {
  if (method !== 'GET' || response.status !== 200 || !isNotModified(headers, response.headers))
    return streamed(response);
  response.body.destroy();
  const { 'content-length': _length, ...kept } = response.headers;
  return streamed({ status: 304, headers: kept, body: Readable.from([]) });
}

export function createPageCache({ maxBytes, send, ...bounds }: PageCacheOptions): PageCache {
  const copies = createCopies(maxBytes);
  const underWay = new Map<string, Flights>();

  async function bypass(request: Wanted): Promise<Whole | Streamed> {
    const response = await send({ ...request, headers: originHeaders(request) });
    const partial = request.method === 'HEAD' || response.status === 206;
    if (partial || !request.wants(response.status, response.headers)) return passedOn(request, response);
    const read = await readWhole(response, bounds);
    if (!read.whole) return read;
    const personal = isPersonal(request) || isPrivate(read.headers) || (request.method ?? 'GET') !== 'GET';
    return { ...read, cache: 'bypass', private: personal };
  }

  async function fetchCopy(request: Wanted, held: Copy | undefined, signal: AbortSignal): Promise<Fetched> {
    const response = await send({ url: request.url, headers: originHeaders(request, held), signal });
    if (held && response.status === 304) {
      response.body.resume();
      return { copy: toCopy(renewed(held, response.headers), request), cache: 'revalidated' };
    }
    if (!request.wants(response.status, response.headers)) return passedOn(request, response);
    const read = await readWhole(response, bounds);
    return read.whole ? { copy: toCopy(read, request), cache: 'miss' } : read;
  }

  async function lead(key: string, request: Wanted, held: Copy | undefined): Promise<Whole | Streamed> {
    const flights: Flights = underWay.get(key) ?? new Map();
    const flight = startFlight((signal) => fetchCopy(request, held, signal));
    underWay.set(key, flights.set(request.variant, flight));

    function land(fetched?: Fetched): void {
      if (fetched && 'body' in fetched) addAbortSignal(request.signal ?? flight.signal, fetched.body);
      // `forget` has disowned these flights: what they bring may be from before the change.
      if (underWay.get(key) !== flights) return;
      if (fetched && 'copy' in fetched) copies.replace(key, request, fetched.copy);
      else if (fetched && held) copies.forget(key);
      if (flights.get(request.variant) === flight) flights.delete(request.variant);
      if (flights.size === 0) underWay.delete(key);
    }
    flight.result.then(land, () => land());

    const fetched = await flight.wait(request.signal);
    return 'copy' in fetched ? served(fetched.copy, fetched.cache) : fetched;
  }

  async function load(given: LoadRequest): Promise<Whole | Streamed> {
    const request: Wanted = { ...given, headers: given.headers ?? {} };
    if (isPersonal(request) || !mayUseCache(request)) return bypass(request);
    const key = keyOf(request.url);
    const usable = ({ content }: Copy): boolean => request.wants(content.status, content.headers);
    const found = copies.find(key, request);
    const held = found && usable(found) ? found : undefined;
    if (held && isFresh(held, request)) return served(held, 'hit');

    const flight = underWay.get(key)?.get(request.variant);
    if (flight && !flight.signal.aborted) {
      const fetched = await flight.wait(request.signal);
      const copy = 'copy' in fetched ? fetched.copy : undefined;
      if (copy && !copy.private && suits(copy, request) && usable(copy)) return served(copy, 'joined');
    }
    return lead(key, request, held);
  }

  return {
    load,
    forget(url) {
      copies.forget(keyOf(url));
      underWay.delete(keyOf(url));
    },
  };
}
