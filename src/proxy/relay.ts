/**
 * The path of everything that no rule or profile touches: origin to client, unparsed, at the pace of the
 * slower. It runs for most requests, so it makes no promise, stream or signal, and it takes undici's raw
 * callbacks, which spare parsing the headers into an object.
 */
import type { ServerResponse } from 'node:http';
import type { Duplex } from 'node:stream';
import type { Dispatcher } from 'undici';
import { SubpageError } from '../base/errors.js';
import { formatDuration } from '../base/quantities.js';
import type { Call } from './call.js';
import type { ProxyParts } from './parts.js';
import { headersForOrigin, messageHead, type OriginHead, readOriginHead } from './headers.js';
import { refuse } from './refusal.js';
import { splice } from './splice.js';
import { uploadOf } from './upload.js';

class Relay implements Dispatcher.DispatchHandler {
  readonly #parts: ProxyParts;
  readonly #call: Call;
  #abort: ((error?: Error) => void) | undefined;
  #resume: (() => void) | undefined;
  /** Held back until the body begins, so that an origin that fails before then gets an error page. */
  #head: { status: number; reason: string | undefined; fields: string[] } | undefined;
  #silence: NodeJS.Timeout | undefined;
  #paused = false;
  #done = false;

  constructor(parts: ProxyParts, call: Call) {
    this.#parts = parts;
    this.#call = call;
    call.exchange.onEnd = () => this.#stop();
  }

  onConnect(abort: (error?: Error) => void): void {
    this.#abort = abort;
    if (this.#done) abort();
  }

  onHeaders(status: number, raw: Buffer[], resume: () => void, reason: string): boolean {
    if (status >= 100 && status < 200) return true;
    if (status < 100) throw new SubpageError('origin-invalid', `The site answered with status ${status}.`);
    // Passed on, it would make the client ask for our password on behalf of another.
    if (status === 407) throw new SubpageError('origin-invalid', 'A further proxy asks for a password.');
    const { request, exchange } = this.#call;
    const { fields, length, eventStream } = this.#readHead(raw);
    if (length !== undefined && status !== 204) fields.push('Content-Length', length);
    this.#head = { status, reason: /^[ -~]+$/.test(reason) ? reason : undefined, fields };
    this.#resume = resume;
    // undici would wait for, or find fault with, the body that the length of such an answer describes.
    if (status === 204 || status === 304 || request.method === 'HEAD') this.onComplete();
    else if (eventStream) exchange.endless = true;
    else if (this.#parts.settings.upstream.timeout > 0) this.#silence = setTimeout(Relay.#onSilence, this.#parts.settings.upstream.timeout, this);
    if (length === undefined) setImmediate(() => this.#done || this.#sendHead()?.flushHeaders());
    return true;
  }

  onData(chunk: Buffer): boolean {
    if (this.#done) return true;
    const { response, exchange } = this.#call;
    exchange.bytesOut += chunk.length;
    exchange.bytesIn = exchange.bytesOut;
    this.#silence?.refresh();
    this.#sendHead();
    if (response.write(chunk)) return true;
    this.#paused = true;
    response.once('drain', () => {
      this.#paused = false;
      this.#silence?.refresh();
      if (!this.#done) this.#resume?.();
    });
    return false;
  }

  onComplete(): void {
    if (this.#done) return;
    this.#sendHead();
    this.#finish();
    this.#call.response.end();
  }

  onUpgrade(status: number, raw: Buffer[] | string[] | null, origin: Duplex): void {
    const { request, response, exchange, upgrade = '' } = this.#call;
    const head = this.#readHead(raw ?? []);
    const fields = [...head.fields, 'Connection', 'Upgrade', 'Upgrade', head.upgrade ?? upgrade];
    this.#finish();
    exchange.status = status;
    response.detachSocket(request.socket);
    request.socket.write(messageHead('HTTP/1.1 101 Switching Protocols', fields));
    splice(request.socket, origin, exchange);
  }

  onError(error: Error): void {
    if (this.#done) return;
    this.#finish();
    const { response, exchange, target } = this.#call;
    refuse(exchange, response, originFailure(error, target.url));
  }

  static #onSilence(relay: Relay): void {
    if (relay.#paused) return;
    const time = formatDuration(relay.#parts.settings.upstream.timeout);
    const { host } = relay.#call.target.url;
    relay.#abort?.(new SubpageError('origin-timeout', `${host} sent nothing for ${time} (upstream.timeout).`));
  }

  #readHead(raw: Buffer[] | string[]): OriginHead {
    const head = readOriginHead(raw, this.#call.connection.tunnel !== undefined);
    head.fields.push('Via', `1.1 ${this.#parts.name}`);
    return head;
  }

  #sendHead(): ServerResponse | undefined {
    if (!this.#head) return undefined;
    const { status, reason, fields } = this.#head;
    this.#head = undefined;
    this.#call.exchange.status = status;
    return this.#call.response.writeHead(status, reason, fields);
  }

  #finish(): void {
    this.#done = true;
    clearTimeout(this.#silence);
  }

  #stop(): void {
    if (this.#done) return;
    this.#finish();
    this.#abort?.();
  }
}

export function relay(parts: ProxyParts, call: Call): void {
  const { request, target, upgrade } = call;
  parts.upstream.dispatch(
    {
      origin: target.url.origin,
      path: target.path,
      method: request.method ?? 'GET',
      headers: headersForOrigin(request, parts.name),
      body: uploadOf(request),
      upgrade,
      // Whether a silence is a fault depends on the answer's type, so the relay times the body itself.
      bodyTimeout: 0,
    },
    new Relay(parts, call),
  );
}
