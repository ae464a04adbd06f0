/** One hop, with the answer as a stream. */
import type { IncomingHttpHeaders } from 'node:http';
import { Readable } from 'node:stream';
import type { Dispatcher } from 'undici';
import { SubpageError } from '../base/errors.js';
import type { Dispatch } from './client.js';
import type { Outgoing } from './exchange.js';
import { forwardable, responseHeaders } from './headers.js';
import { basicCredentials } from './parent-proxy.js';

export interface OriginRequest {
  readonly method?: string | undefined;
  readonly url: URL;
  readonly headers?: IncomingHttpHeaders | undefined;
  readonly body?: Buffer | Readable | undefined;
  readonly signal?: AbortSignal | undefined;
}

export interface OriginResponse {
  readonly status: number;
  readonly headers: IncomingHttpHeaders;
  /** Fails if the origin stops short. Destroying it drops the origin. */
  readonly body: Readable;
}

function outgoingFor({ method = 'GET', url, headers: given = {}, body }: OriginRequest): Outgoing {
  if (url.protocol !== 'http:' && url.protocol !== 'https:') {
    throw new SubpageError(
      'bad-input',
      `Subpage fetches http and https addresses, not ${url.protocol} ones.`,
    );
  }
  const headers = forwardable(given);
  headers.authorization ??= basicCredentials(url);
  if (!(body instanceof Readable)) headers['content-length'] = undefined;
  return { origin: url.origin, path: url.pathname + url.search, method, headers, body };
}

export function sendRequest(dispatch: Dispatch, request: OriginRequest): Promise<OriginResponse> {
  const { signal } = request;
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const outgoing = outgoingFor(request);
    let controller: Dispatcher.DispatchController | undefined;
    let ended = false;
    const leave = (): void => void body.destroy(signal?.reason);
    const drop = (): void => controller?.abort(new Error('The answer is no longer wanted'));
    const body = new Readable({
      highWaterMark: 65_536,
      read: () => controller?.resume(),
      destroy(error, done) {
        signal?.removeEventListener('abort', leave);
        if (!ended) drop();
        done(error);
      },
    }).on('error', reject);
    signal?.addEventListener('abort', leave);
    dispatch(outgoing, {
      onRequestStart(started) {
        controller = started;
        if (body.destroyed) drop();
      },
      onResponseStart: (_, status, headers) => resolve({ status, headers: responseHeaders(headers), body }),
      onResponseData(flow, chunk) {
        if (!body.push(chunk)) flow.pause();
      },
      onResponseEnd() {
        ended = true;
        body.push(null);
      },
      onResponseError(_, error) {
        ended = true;
        body.destroy(error);
      },
    });
  });
}
