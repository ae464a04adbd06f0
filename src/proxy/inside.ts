/** A tunnel that ends here: we stand in for the origin, and read the requests inside. */
import type { Socket } from 'node:net';
import { SubpageError } from '../base/errors.js';
import { overLimit } from '../base/limits.js';
import { PORTAL_HOST } from '../base/portal-host.js';
import { formatDuration } from '../base/quantities.js';
import { portOf } from '../upstream/host-pattern.js';
import type { Connection } from './connections.js';
import type { Exchange } from './exchange.js';
import { acceptTls } from './handshake.js';
import type { Approach } from './interception.js';
import type { ProxyParts } from './parts.js';
import { bareHost } from './target.js';

/** A client that closes an unused connection later than this was keeping it as a spare. */
const HANG_UP_TIME = 1000;

export interface Tunnel {
  readonly connection: Connection;
  readonly exchange: Exchange;
  readonly destination: URL;
  readonly credentials: string | undefined;
  readonly approach: Approach;
}

/** The CONNECT's own log line is written now; each request inside gets another. */
export function readInside(parts: ProxyParts, tunnel: Tunnel, socket: Socket, scheme: string): Connection {
  const { connection, exchange, destination, credentials } = tunnel;
  exchange.tunnel = 'intercepted';
  connection.end(exchange);
  if (socket !== connection.socket) parts.connections.remove(connection.socket);
  const origin = `${scheme}://${destination.hostname}:${portOf(destination)}`;
  const inside = parts.connections.add(socket, connection.client, { origin, credentials });
  parts.listener.readRequests(socket);
  return inside;
}

function logRejection({ log, settings }: ProxyParts, { address, user, host }: Approach): void {
  const time = formatDuration(settings.intercept.backOff);
  const advice = `Its tunnels to this host are not intercepted for ${time}, or until it passes the check on /setup.`;
  log.warn({ client: address, user: user?.name ?? null, host, advice }, 'certificate rejected');
}

function watchForHangUp(parts: ProxyParts, approach: Approach, inside: Connection): void {
  const check = setTimeout(judge, HANG_UP_TIME).unref();
  function judge(): void {
    clearTimeout(check);
    inside.socket.off('close', judge);
    if (inside.count > 0) parts.interception.noteUse(approach);
    else if (inside.socket.destroyed && parts.interception.noteHangUp(approach))
      logRejection(parts, approach);
  }
  inside.socket.on('close', judge);
}

export async function intercept(parts: ProxyParts, tunnel: Tunnel): Promise<void> {
  const { connection, exchange, destination, approach } = tunnel;
  const { limits } = parts.settings;
  const toPortal = exchange.entrance === 'portal';
  const operators = toPortal && destination.hostname !== PORTAL_HOST ? parts.portalContext : undefined;
  const context = operators ?? (await parts.authority.contextFor(bareHost(destination)));
  if (connection.socket.destroyed) return;
  // A failed handshake closes the socket before we hear of it, and the log line must wait for the reason.
  connection.detach(exchange);
  exchange.tunnel = 'intercepted';
  const handshake = await acceptTls(connection.socket, context, limits.headerTime);
  if (handshake.outcome === 'secure') {
    const inside = readInside(parts, tunnel, handshake.socket, 'https');
    if (!toPortal) watchForHangUp(parts, approach, inside);
    return;
  }
  if (handshake.outcome === 'timeout') {
    exchange.error = overLimit('The time taken by the TLS handshake', 'headerTime', limits);
  } else {
    exchange.error = new SubpageError('forbidden', 'The client rejected our certificate.');
    if (!toPortal) {
      parts.interception.noteRejection(approach);
      logRejection(parts, approach);
    }
  }
  exchange.end();
}
