/** Every request, plain or from inside a tunnel: who sent it, whether they may, and where it goes. */
import type { IncomingMessage, ServerResponse } from 'node:http';
import { isIPv6 } from 'node:net';
import { SubpageError } from '../base/errors.js';
import type { Identity } from '../base/identity.js';
import type { Plan, Visit } from '../pipeline/visit.js';
import { answerByPipeline } from './answer.js';
import type { Call } from './call.js';
import { requireNoLoop } from './headers.js';
import type { ProxyParts } from './parts.js';
import { passToPortal } from './portal-requests.js';
import { refuse } from './refusal.js';
import { relay } from './relay.js';
import { portalUrlForLog, targetOf, urlForLog } from './target.js';

/** Each step returns a promise only if it has to wait, so that most requests make none. */
type Step = Promise<void> | void;

function meetExpectation({ request, response }: Call): void {
  const { expect } = request.headers;
  if (expect === undefined || request.httpVersion === '1.0') return;
  if (/^100-continue$/i.test(expect)) response.writeContinue();
  else throw new SubpageError('bad-input', 'Only "Expect: 100-continue" is understood.', { status: 417 });
}

function follow(parts: ProxyParts, call: Call, visit: Visit, plan: Plan): Step {
  if (call.exchange.ended) return;
  call.exchange.profile = plan.profile.name;
  call.exchange.rule = plan.rule?.name;
  if (!plan.profile.chunks) call.response.useChunkedEncodingByDefault = false;
  const direct = visit.entrance === 'proxy' && (!plan.touches || call.upgrade !== undefined);
  return direct ? relay(parts, call) : answerByPipeline(parts, call, visit, plan);
}

function admit(parts: ProxyParts, call: Call, user: Identity | undefined): Step {
  const { request, connection, exchange, target } = call;
  const { entrance } = exchange;
  if (exchange.ended) return;
  exchange.user = user?.name;
  parts.admission.requireRate(connection.client, user);
  if (entrance === 'proxy') {
    // Inside a tunnel the client cannot be asked again, but it will be when it opens the next.
    if (connection.tunnel && parts.settings.auth && !user) call.response.shouldKeepAlive = false;
    parts.admission.requireSignIn(user);
  }
  meetExpectation(call);
  if (entrance === 'portal') return passToPortal(parts, call, user);
  const { method = 'GET', headers } = request;
  const visit: Visit = { method, url: target.url, headers, user, entrance, secure: connection.secure };
  const plan = parts.pipeline.plan(visit);
  if (plan instanceof Promise) return plan.then((ready) => follow(parts, call, visit, ready));
  return follow(parts, call, visit, plan);
}

function route(parts: ProxyParts, call: Call): Step {
  const { request, connection, exchange, target } = call;
  if (!target.proxied) exchange.entrance = parts.pipeline.siteFor(target.url.host) ? 'site' : 'portal';
  else if (parts.isOwnAddress(target.url)) exchange.entrance = 'portal';
  exchange.url = exchange.entrance === 'portal' ? portalUrlForLog(target.url) : urlForLog(target.url);
  if (target.proxied) parts.admission.requireNetwork(connection.client);
  requireNoLoop(request, parts.name);
  const credentials = connection.tunnel
    ? connection.tunnel.credentials
    : request.headers['proxy-authorization'];
  if (credentials === undefined || !target.proxied) return admit(parts, call, undefined);
  return parts.admission.identify(credentials, connection.client).then((user) => admit(parts, call, user));
}

/** Stands in for the `Host` header that an old client leaves out. */
function localHost({ socket }: IncomingMessage): string {
  const address = socket.localAddress?.replace(/^::ffff:(?=.*\.)/, '') ?? '';
  return `${isIPv6(address) ? `[${address}]` : address}:${socket.localPort}`;
}

export function handleRequest(
  parts: ProxyParts,
  request: IncomingMessage,
  response: ServerResponse,
  upgrade?: string,
): void {
  const connection = parts.connections.of(request.socket);
  if (!connection) return;
  const exchange = connection.begin(request.method);
  // Node would send chunks to an HTTP/1.0 client that names them in TE.
  if (request.httpVersion === '1.0') response.useChunkedEncodingByDefault = false;
  response.on('close', () => connection.end(exchange));
  parts.turns.start(() => {
    try {
      const host = request.headers.host || localHost(request);
      const target = targetOf(request.url ?? '', {
        host,
        secure: connection.secure,
        tunnelOrigin: connection.tunnel?.origin,
      });
      route(parts, { request, response, connection, exchange, target, upgrade })?.catch((error) =>
        refuse(exchange, response, error),
      );
    } catch (error) {
      refuse(exchange, response, error);
    }
  });
}
