/** One running node: the proxy, the portal and the scheduled jobs, on one port. */
import { openAuthority } from '../../authority/authority.js';
import type { PortalHandler } from '../../base/arrival.js';
import type { Log } from '../../base/log.js';
import { createProxyServer } from '../../proxy/server.js';
import type { Rule } from '../../rules/rule.js';
import { openServices } from '../services.js';
import type { RunSettings } from '../settings.js';
import { openPortal } from './portal.js';

export interface RunningServer {
  readonly host: string;
  readonly port: number;
  /** Where a browser on this machine finds the portal. */
  readonly url: string;
  /** Prints the link that makes the first admin, if there is none yet. */
  announce(): Promise<void>;
  /** Lets the requests under way finish, then stops. */
  close(): Promise<void>;
}

export async function startServer(
  settings: RunSettings,
  log: Log,
  builtIn?: readonly Rule[],
): Promise<RunningServer> {
  const services = await openServices(settings, log, { builtIn });
  try {
    const { upstream, pipeline, accounts, rules } = services;
    const authority = await openAuthority(settings.certs);
    const portal = await openPortal({ ...services, authority });
    const proxy = createProxyServer({
      ...{ settings, upstream, pipeline, authority, log },
      portal: portal.handle as PortalHandler,
      authenticate: accounts.authenticate,
    });
    await rules.watch();
    const { host, port } = await proxy.listen();
    const shownHost =
      host === '0.0.0.0' || host === '::' ? '127.0.0.1' : host.includes(':') ? `[${host}]` : host;
    const url = `http://${shownHost}:${port}`;
    return {
      host,
      port,
      url,
      announce: async () => portal.announce(settings.portal.publicUrl ?? url),
      async close() {
        await proxy.close();
        await services.close();
      },
    };
  } catch (error) {
    await services.close();
    throw error;
  }
}
