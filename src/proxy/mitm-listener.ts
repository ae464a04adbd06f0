/**
 * All that Subpage knows about http-mitm-proxy. We use its listener and its two first hooks, and never call
 * their callbacks: its own forwarding has no backpressure, timeout or abort, and its own interception opens
 * a server for each host that anyone may reach.
 */
import { once } from 'node:events';
import type { IncomingMessage, Server, ServerResponse } from 'node:http';
import { createRequire } from 'node:module';
import { type AddressInfo, Server as NetServer, type Socket } from 'node:net';
import type * as Mitm from 'http-mitm-proxy';
import type { Limits } from '../base/limits.js';

/**
 * The library's own authority would write a world-readable key, and is slow to load. Without it, `listen` makes
 * its server at once. Anyone else in this process who loads the library gets it whole.
 */
function loadWithoutAuthority(): typeof Mitm {
  const require = createRequire(import.meta.url);
  const proxy = require.resolve('http-mitm-proxy/dist/lib/proxy.js');
  const authority = require.resolve('http-mitm-proxy/dist/lib/ca.js');
  const standIn = { create: (_folder: string, done: () => void): void => done() };
  const forget = (): void => {
    for (const path of [proxy, authority]) delete require.cache[path];
  };
  forget();
  require.cache[authority] = { loaded: true, exports: standIn } as NodeJS.Module;
  try {
    return require(proxy);
  } finally {
    forget();
  }
}

const { Proxy: MitmProxy } = loadWithoutAuthority();

/** Longer than the minute for which load balancers and browsers keep an idle connection. */
const KEEP_ALIVE_TIME = 75_000;

/** Clients that may wait to be accepted. One more has to try again, after a second or longer. */
const BACKLOG = 4096;

export interface ListenerHooks {
  /** A new client. Nothing is read from it until it is given to `readRequests`. */
  connection(socket: Socket): void;
  request(request: IncomingMessage, response: ServerResponse): void;
  connect(request: IncomingMessage, socket: Socket): void;
  upgrade(request: IncomingMessage, socket: Socket): void;
  /** What the client sent is not a request, or came too slowly. */
  clientError(error: Error, socket: Socket): void;
  /** A socket from which we read requests has been silent for a while. */
  idle(socket: Socket): void;
  /** A client could not be accepted, as when the process is out of file descriptors. */
  error(error: Error): void;
}

export interface Listener {
  readonly address: AddressInfo;
  /** Call it in the turn in which the listener is returned: clients are accepted from the next. */
  serve(hooks: ListenerHooks): void;
  /** Parses HTTP from a socket: a new one, the inside of a tunnel, or one whose CONNECT was refused. */
  readRequests(socket: Socket): void;
  /** Leaves every open connection alone. */
  stopAccepting(): void;
  close(): void;
}

/** The library's handlers print to the console. Each failure reaches the log through its own socket. */
class QuietProxy extends MitmProxy {
  override _onError(): void {}
  override _onSocketError(): void {}
}

function applyLimits(server: Server, limits: Limits): void {
  Object.assign(server, {
    maxHeaderSize: limits.headerBytes,
    headersTimeout: limits.headerTime,
    connectionsCheckingInterval: Math.min(1000, limits.headerTime || 1000),
    // An upload may take any time while it moves; `timeout` ends one that stalls.
    requestTimeout: 0,
    timeout: limits.clientIdleTime,
    keepAliveTimeout: Math.min(KEEP_ALIVE_TIME, limits.clientIdleTime || KEEP_ALIVE_TIME),
    requireHostHeader: false,
    // Node would silently drop the headers past its own count. Their size is bounded instead.
    maxHeadersCount: 0,
  });
}

function hookRequests(proxy: QuietProxy, server: Server, hooks: ListenerHooks): void {
  // The library cuts the host off `url`, and answers 400 itself when it finds none. So it is shown a
  // stand-in, and the hook, which runs in the same turn, puts the real target back.
  let target: string | undefined;
  server.prependListener('request', (request: IncomingMessage) => {
    target = request.url;
    request.url = 'http://-';
  });
  proxy.onRequest(({ clientToProxyRequest: request, proxyToClientResponse: response }) => {
    request.url = target;
    // The library paused it, after which a 'data' listener would no longer start the flow.
    Reflect.set(request, 'readableFlowing', null);
    hooks.request(request, response);
  });
  // Node would answer an Expect header before we know whether the client is let in.
  for (const event of ['checkContinue', 'checkExpectation']) {
    server.on(event, (request: IncomingMessage, response: ServerResponse) =>
      hooks.request(request, response),
    );
  }
}

function hookTunnels(proxy: QuietProxy, server: Server, hooks: ListenerHooks): void {
  proxy.onConnect((request, socket, head) => {
    socket.unshift(head);
    hooks.connect(request, socket as Socket);
  });
  // Its WebSocket server skips the hooks, and passes the client's proxy credentials on.
  proxy.wsServer?.close();
  server.on('upgrade', (request: IncomingMessage, socket: Socket, head: Buffer) => {
    socket.unshift(head);
    hooks.upgrade(request, socket);
  });
}

export async function openListener(options: {
  host: string;
  port: number;
  limits: Limits;
}): Promise<Listener> {
  const proxy = new QuietProxy();
  const { httpServer: server } = proxy.listen({ host: options.host, port: options.port });
  if (!server) throw new Error('http-mitm-proxy made no server.');
  // The library cannot be given a backlog. Its call is still looking up the host, and this one replaces it.
  server.listen({ host: options.host, port: options.port, backlog: BACKLOG });
  const [parseHttp] = server.listeners('connection');
  applyLimits(server, options.limits);
  await once(server, 'listening');
  return {
    address: server.address() as AddressInfo,
    serve(hooks) {
      hookRequests(proxy, server, hooks);
      hookTunnels(proxy, server, hooks);
      server.removeAllListeners('connection').on('connection', hooks.connection);
      server.on('clientError', (error, socket) => hooks.clientError(error, socket as Socket));
      server.on('timeout', hooks.idle).on('error', hooks.error);
    },
    readRequests(socket) {
      parseHttp?.call(server, socket);
      socket.resume();
    },
    // The HTTP server's own `close` also drops connections whose last answer is still being sent.
    stopAccepting: () => NetServer.prototype.close.call(server),
    close: () => proxy.close(),
  };
}
