/** Runs a server until it is told to stop. */
import type { Rule } from '../rules/rule.js';
import { openLog, stopSignal } from './running.js';
import type { RunSettings } from './settings.js';
import { type RunningServer, startServer } from './wiring/server.js';

export async function serveUntilStopped(
  settings: RunSettings,
  extras: { builtIn?: readonly Rule[]; greet?(server: RunningServer): void } = {},
): Promise<void> {
  const stopped = stopSignal();
  const log = await openLog(settings.logLevel);
  const server = await startServer(settings, log, extras.builtIn);
  extras.greet?.(server);
  await server.announce();
  // Scripts wait for this line, so no log level hides it.
  log
    .child({}, { level: 'info' })
    .info({ host: server.host, port: server.port, url: server.url }, 'listening');
  log.info({ signal: await stopped }, 'stopping');
  await server.close();
}
