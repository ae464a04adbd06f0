/** A proxy on loopback for our own Chromium, so that all that a rendered page loads passes the guard. */
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo, Socket } from 'node:net';
import { type Duplex, pipeline } from 'node:stream';
import { SubpageError, toSubpageError } from '../base/errors.js';
import type { OriginRequest, OriginResponse } from './request.js';

export interface BrowserProxy {
  readonly url: string;
  close(): Promise<void>;
}

interface BrowserProxyOptions {
  readonly maxHeaderSize: number;
  request(request: OriginRequest): Promise<OriginResponse>;
  connect(host: string, port: number): Promise<Socket>;
}

async function forward(
  send: BrowserProxyOptions['request'],
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const left = new AbortController();
  response.on('close', () => left.abort());
  try {
    const { method, url = '', headers } = request;
    if (!URL.canParse(url)) throw new SubpageError('bad-input', 'This port only serves as a proxy.');
    const body = headers['content-length'] || headers['transfer-encoding'] ? request : undefined;
    const answer = await send({ method, url: new URL(url), headers, body, signal: left.signal });
    // Node misreads a Content-Disposition that follows the length, and Chromium can do without the length.
    const { 'content-length': _length, 'subpage-error': _forged, ...passed } = answer.headers;
    pipeline(answer.body, response.writeHead(answer.status, passed), () => {});
  } catch (error) {
    const { status, message } = toSubpageError(error);
    response.writeHead(status, {
      'content-type': 'text/plain; charset=utf-8',
      'subpage-error': encodeURIComponent(message),
    });
    response.end(message);
  }
}

async function tunnel(
  connect: BrowserProxyOptions['connect'],
  target: string,
  client: Duplex,
  head: Buffer,
): Promise<void> {
  client.on('error', () => {});
  try {
    const [, host = '', port] = /^(.*):(\d+)$/.exec(target) ?? [];
    const origin = await connect(host, Number(port));
    client.write('HTTP/1.1 200 Connection established\r\n\r\n');
    origin.write(head);
    pipeline(client, origin, () => origin.destroy());
    pipeline(origin, client, () => client.destroy());
  } catch (error) {
    const { status, message } = toSubpageError(error);
    client.end(`HTTP/1.1 ${status} Refused\r\nSubpage-Error: ${encodeURIComponent(message)}\r\n\r\n`);
  }
}

export async function openBrowserProxy({
  request,
  connect,
  maxHeaderSize,
}: BrowserProxyOptions): Promise<BrowserProxy> {
  const sockets = new Set<Socket>();
  const server = createServer({ maxHeaderSize }, (incoming, response) => forward(request, incoming, response))
    .on('connect', (incoming, client, head) => tunnel(connect, incoming.url ?? '', client, head))
    .on('connection', (socket) => sockets.add(socket.on('close', () => sockets.delete(socket))));
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    async close() {
      for (const socket of sockets) socket.destroy();
      await new Promise((closed) => server.close(closed));
    },
  };
}
