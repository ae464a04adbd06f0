/** CONNECT: who may tunnel where, and whether we look inside. */
import type { IncomingMessage } from 'node:http';
import type { Socket } from 'node:net';
import { SubpageError, toSubpageError } from '../base/errors.js';
import { portOf } from '../upstream/host-pattern.js';
import type { Connection } from './connections.js';
import type { Exchange } from './exchange.js';
import { onFirstBytes } from './handshake.js';
import { requireNoLoop } from './headers.js';
import { intercept, readInside, type Tunnel } from './inside.js';
import type { ProxyParts } from './parts.js';
import { writeRefusal } from './refusal.js';
import { splice } from './splice.js';
import { bareHost, destinationOf } from './target.js';

const ESTABLISHED = 'HTTP/1.1 200 Connection established\r\n\r\n';

/** A client that has said nothing for this long may be waiting for the server to speak first, as in SMTP. */
const CLIENT_TURN = 300;

/** Requests on one socket, after which a 407 closes it. */
const SIGN_IN_ATTEMPTS = 4;

function dial({ upstream }: ProxyParts, { destination }: Tunnel): Promise<Socket> {
  return upstream.connect(bareHost(destination), portOf(destination));
}

/** Once the client has been told that its tunnel stands, a failure can only close it. */
function abandon({ connection, exchange }: Tunnel, error: unknown): void {
  exchange.error ??= error;
  connection.socket.destroy();
}

/** Intercepts the tunnel if the client opens it with TLS. Anything else, from either end, makes it blind. */
function watchOpening(parts: ProxyParts, tunnel: Tunnel): void {
  const { exchange } = tunnel;
  const { socket } = tunnel.connection;
  let origin: Promise<Socket> | undefined;
  let decided = false;

  function decide(startsTls: boolean): void {
    if (decided) return;
    decided = true;
    clearTimeout(turn);
    stopWatching();
    const work = startsTls
      ? intercept(parts, tunnel)
      : (origin ?? dial(parts, tunnel)).then((opened) => splice(socket, opened, exchange));
    work.catch((error) => abandon(tunnel, error));
    if (startsTls) hangUp();
  }

  function hangUp(): void {
    clearTimeout(turn);
    origin?.then((opened) => opened.destroy(), ignore);
  }

  const stopWatching = onFirstBytes(socket, decide);
  const turn = setTimeout(() => {
    origin = dial(parts, tunnel);
    // A dead origin does not end the wait: a slow client's TLS may yet come, and get a page that explains.
    origin.then(
      (opened) =>
        opened.on('error', ignore).once('readable', () => opened.readableLength > 0 && decide(false)),
      ignore,
    );
  }, CLIENT_TURN);
  exchange.onEnd(hangUp);
}

function ignore(): void {}

async function openTunnel(
  parts: ProxyParts,
  request: IncomingMessage,
  connection: Connection,
  exchange: Exchange,
): Promise<void> {
  const { admission, interception } = parts;
  const { socket, client } = connection;
  const destination = destinationOf(request.url ?? '');
  exchange.url = `${destination.hostname}:${portOf(destination)}`;
  if (connection.tunnel) throw new SubpageError('bad-input', 'A tunnel cannot be opened inside this one.');
  admission.requireNetwork(client);
  requireNoLoop(request, parts.name);
  const credentials = request.headers['proxy-authorization'];
  const user = credentials === undefined ? undefined : await admission.identify(credentials, client);
  exchange.user = user?.name;
  admission.requireRate(client, user);
  const approach = { address: client.address, user, host: destination.hostname };
  const tunnel: Tunnel = { connection, exchange, destination, credentials, approach };
  const establish = (): void => {
    exchange.status = 200;
    exchange.endless = true;
    socket.write(ESTABLISHED);
  };

  if (parts.isOwnAddress(destination)) {
    exchange.entrance = 'portal';
    establish();
    onFirstBytes(socket, (startsTls) => {
      if (startsTls) intercept(parts, tunnel).catch((error) => abandon(tunnel, error));
      else readInside(parts, tunnel, socket, 'http');
    });
    return;
  }

  admission.requireSignIn(user);
  const wanted = await interception.wanted(approach);
  if (exchange.ended) return;
  const rejected = wanted && interception.isRejected(approach);
  if (wanted && !rejected) await parts.upstream.checkTunnel(bareHost(destination), portOf(destination));
  const origin = wanted && !rejected ? undefined : await dial(parts, tunnel);
  exchange.tunnel = rejected ? 'rejected' : 'blind';
  establish();
  if (origin) splice(socket, origin, exchange);
  else watchOpening(parts, tunnel);
}

export function handleConnect(parts: ProxyParts, request: IncomingMessage, socket: Socket): void {
  const connection = parts.connections.takeOver(socket);
  if (!connection) return;
  const exchange = connection.begin(request.method);
  openTunnel(parts, request, connection, exchange).catch((error) => {
    // Many clients answer a 407 on the same socket, which Node has stopped parsing.
    const retry =
      toSubpageError(error).status === 407 &&
      connection.count < SIGN_IN_ATTEMPTS &&
      !/close/i.test(request.headers.connection ?? '');
    writeRefusal(exchange, socket, error, retry);
    connection.end(exchange);
    if (retry && !socket.destroyed) parts.listener.readRequests(socket);
  });
}
