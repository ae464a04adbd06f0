/** What happens to a client before it has made a request, or when what it sends is not one. */
import type { Socket } from 'node:net';
import type { SecureContext } from 'node:tls';
import { codeOf, SubpageError } from '../base/errors.js';
import { type Limits, overLimit } from '../base/limits.js';
import type { Connection } from './connections.js';
import { acceptTls, onFirstBytes } from './handshake.js';
import type { ProxyParts } from './parts.js';
import { writeRefusal } from './refusal.js';

function turnAway(connection: Connection, error: SubpageError): void {
  const exchange = connection.begin(undefined);
  writeRefusal(exchange, connection.socket, error, false);
  connection.end(exchange);
}

/** With a certificate for the portal, one port speaks both TLS and plain HTTP. */
function readEitherProtocol(parts: ProxyParts, { socket, client }: Connection, context: SecureContext): void {
  const { listener, connections, settings } = parts;
  const onSilence = (): void => void socket.destroy();
  socket.setTimeout(settings.limits.headerTime, onSilence);
  onFirstBytes(socket, async (startsTls) => {
    socket.setTimeout(0, onSilence);
    if (!startsTls) return listener.readRequests(socket);
    const handshake = await acceptTls(socket, context, settings.limits.headerTime);
    if (handshake.outcome !== 'secure') return;
    connections.remove(socket);
    connections.add(handshake.socket, client);
    listener.readRequests(handshake.socket);
  });
}

export function connectionHandler(parts: ProxyParts): (socket: Socket) => void {
  const { limits } = parts.settings;
  let open = 0;
  const countClosed = (): void => void open--;
  return (socket) => {
    // It has no address when it was reset while it waited to be accepted.
    if (socket.remoteAddress === undefined) return void socket.destroy();
    const connection = parts.connections.add(socket, parts.admission.clientAt(socket.remoteAddress));
    if (open >= limits.connections) {
      return turnAway(connection, overLimit('The number of open connections', 'connections', limits, 503));
    }
    open++;
    socket.on('close', countClosed);
    if (parts.portalContext) readEitherProtocol(parts, connection, parts.portalContext);
    else parts.listener.readRequests(socket);
  };
}

/** Nothing, when the client has simply gone. */
function refusalOf(error: Error, socket: Socket, limits: Limits): SubpageError | undefined {
  const code = codeOf(error) ?? '';
  if (code === 'HPE_HEADER_OVERFLOW') return overLimit("The request's head", 'headerBytes', limits, 431);
  // Browsers open spare connections, and would take a 408 there for the answer to their next request.
  if (code === 'ERR_HTTP_REQUEST_TIMEOUT' && socket.bytesRead > 0) {
    return overLimit("The time taken to send the request's head", 'headerTime', limits, 408);
  }
  if (!code.startsWith('HPE_') || code === 'HPE_INVALID_EOF_STATE') return undefined;
  return new SubpageError('bad-input', `The request is not valid HTTP. ${error.message}.`);
}

export function handleClientError(parts: ProxyParts, error: Error, socket: Socket): void {
  // The parser reports each further chunk of a request that has been refused already.
  if (socket.writableEnded && codeOf(error)?.startsWith('HPE_')) return;
  const connection = parts.connections.of(socket);
  const refusal = refusalOf(error, socket, parts.settings.limits);
  const [underWay] = connection?.exchanges ?? [];
  if (connection && refusal && !underWay && socket.writable) {
    turnAway(connection, refusal);
    return;
  }
  if (underWay) underWay.error ??= refusal;
  socket.destroy();
}
