/** Clients and origins that work in bytes, for what an HTTP library would refuse to send or would hide. */
import { once } from 'node:events';
import { createServer as createHttpsServer } from 'node:https';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { connect as connectTls } from 'node:tls';
import { openAuthority } from '../../dist/authority/authority.js';
import { tempFolder } from './temp.js';

export const PAGE = '<!DOCTYPE html><title>Day</title><p>Clutter</p><div id="news"><p>The news</p></div>';

export const newsRule = (match, more) => ({ name: 'news', match, regions: [{ selector: '#news' }], ...more });

export const head = (...lines) => `${lines.join('\r\n')}\r\n\r\n`;

/** Gathers what a socket receives, as Latin-1. `closed` gives it all; `until(pattern)` waits for a part. */
export function wireOf(socket) {
  const wire = { socket, text: '', error: undefined };
  socket.on('data', (chunk) => {
    wire.text += chunk.toString('latin1');
  });
  socket.on('error', (error) => {
    wire.error = error;
  });
  wire.closed = new Promise((resolve) => socket.on('close', () => resolve(wire.text)));
  wire.send = (text) => {
    socket.write(text, 'latin1');
    return wire;
  };
  wire.until = async (pattern) => {
    while (!pattern.test(wire.text)) {
      if (socket.closed) throw new Error(`Closed before ${pattern}, after: ${wire.text}`);
      await Promise.race([new Promise((resolve) => socket.once('data', resolve)), wire.closed]);
    }
    return wire.text;
  };
  return wire;
}

export const dial = (port, options) => wireOf(connect({ host: '127.0.0.1', port, ...options }));

/** All that comes back for one request, up to the close. */
export const rawAsk = (port, line, ...fields) =>
  dial(port).send(head(line, ...fields, 'Connection: close')).closed;

/** A CONNECT's wire, once the proxy has said 200. */
export async function tunnel(port, authority, ...fields) {
  const wire = dial(port).send(head(`CONNECT ${authority} HTTP/1.1`, ...fields));
  if (!/^HTTP\/1.1 200/.test(await wire.until(/\r\n\r\n/))) throw new Error(wire.text);
  return wire;
}

/** TLS through a CONNECT. It rejects unless the certificate is from one of `ca`. */
export async function secureTunnel(port, authority, ca, ...fields) {
  const { socket } = await tunnel(port, authority, ...fields);
  const host = authority.replace(/^\[|\]?:\d+$/g, '');
  const secure = connectTls({ socket: socket.removeAllListeners('data'), host, ca });
  await once(secure, 'secureConnect');
  return Object.assign(wireOf(secure), { issuer: secure.getPeerCertificate().issuer.CN });
}

/** Listens on loopback until the test ends. */
export async function listening(t, server, host = '127.0.0.1') {
  const sockets = new Set();
  server.on('connection', (socket) => sockets.add(socket.on('error', () => {})));
  await once(server.listen(0, host), 'listening');
  t.teardown(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  return { server, sockets, port: server.address().port };
}

/** An origin whose `routes` map a path to the bytes of its answer, or to a function of the socket. */
export async function startRawOrigin(t, routes) {
  const server = createServer((socket) =>
    socket.once('data', (chunk) => {
      const route =
        routes[
          String(chunk)
            .split(/[ ?]/)[1]
            .replace(/^\/ruled/, '')
        ];
      if (typeof route === 'function') route(socket, String(chunk));
      else socket.end(route, 'latin1');
    }),
  );
  const origin = await listening(t, server);
  return { ...origin, url: `http://127.0.0.1:${origin.port}` };
}

/** A certificate authority that stands for the public ones. `file` holds its certificate. */
export async function publicAuthority() {
  const folder = tempFolder();
  return { ...(await openAuthority(folder)), file: join(folder, 'ca.crt') };
}

export async function startSecureOrigin(t, credentials, handler) {
  return listening(t, createHttpsServer(credentials, handler));
}

/** A loopback port on which nothing listens. */
export async function closedPort() {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}
