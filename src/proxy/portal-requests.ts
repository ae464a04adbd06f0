import type { Identity } from '../base/identity.js';
import { PORTAL_HOST } from '../base/portal-host.js';
import type { Call } from './call.js';
import type { ProxyParts } from './parts.js';

export async function passToPortal(parts: ProxyParts, call: Call, user: Identity | undefined): Promise<void> {
  const { request, response, connection, exchange, target } = call;
  const { socket, client, tunnel } = connection;
  const { url, proxied } = target;
  // Only a client that trusts our CA gets this far. It is the check that /setup makes.
  if (tunnel?.origin.startsWith(`https://${PORTAL_HOST}:`)) parts.interception.forgive(client.address);
  const before = socket.bytesWritten;
  exchange.onEnd(() => {
    if (response.headersSent) exchange.status = response.statusCode;
    exchange.bytesOut = socket.bytesWritten - before;
  });
  request.url = target.path;
  request.headers.host = url.host;
  await parts.portal(request, response, {
    url,
    proxied,
    address: client.address,
    allowed: client.allowed,
    user,
    report: exchange,
  });
}
