/** The proxy that `upstream.proxy` names. */
import { once } from 'node:events';
import { type IncomingMessage, request } from 'node:http';
import type { Socket } from 'node:net';
import { unescape as percentDecode } from 'node:querystring';
import { SubpageError } from '../base/errors.js';
import type { Settings } from '../base/settings/schema.js';
import { canonicalHost, hostAndPort, hostMatcher, portOf } from './host-pattern.js';

export interface ParentProxy {
  readonly host: string;
  readonly port: number;
  readonly secure: boolean;
  /** To be sent with each request. */
  readonly headers: Readonly<Record<string, string>>;
  carries(host: string, port: number): boolean;
}

export function basicCredentials(url: URL): string | undefined {
  if (!url.username && !url.password) return undefined;
  return `Basic ${Buffer.from(percentDecode(`${url.username}:${url.password}`)).toString('base64')}`;
}

export function parentProxy(
  settings: Pick<Settings['upstream'], 'proxy' | 'direct'>,
): ParentProxy | undefined {
  if (settings.proxy === undefined) return undefined;
  const url = new URL(settings.proxy);
  const credentials = basicCredentials(url);
  const direct = hostMatcher(settings.direct);
  return {
    host: canonicalHost(url.hostname),
    port: portOf(url),
    secure: url.protocol === 'https:',
    headers: credentials ? { 'proxy-authorization': credentials } : {},
    carries: (host, port) => !direct(host, port),
  };
}

export function parentRefusal(status: number | undefined): SubpageError {
  const hint = status === 407 ? ' Check the name and password in upstream.proxy.' : '';
  return new SubpageError('origin-unreachable', `The upstream proxy refused with status ${status}.${hint}`);
}

/** Turns `socket`, which leads to the parent, into a tunnel to `host`. */
export async function tunnelThrough(
  parent: ParentProxy,
  socket: Socket,
  host: string,
  port: number,
): Promise<void> {
  const path = hostAndPort(host, port);
  const headers = { host: path, connection: 'keep-alive', ...parent.headers };
  const asking = request({ method: 'CONNECT', path, headers, createConnection: () => socket }).end();
  const [response, , head] = (await once(asking, 'connect')) as [IncomingMessage, Socket, Buffer];
  if (response.statusCode !== 200) throw parentRefusal(response.statusCode);
  socket.unshift(head);
}
