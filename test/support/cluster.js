/** A throwaway PostgreSQL on loopback, for a test that must stop and start its database. */
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync } from 'node:fs';
import { createServer } from 'node:net';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { programPath } from './outside.js';
import { tempFolder } from './temp.js';

const run = promisify(execFile);
const DEBIAN = '/usr/lib/postgresql';
const INITDB = [
  programPath('initdb'),
  ...(existsSync(DEBIAN) ? readdirSync(DEBIAN) : []).map((version) => join(DEBIAN, version, 'bin/initdb')),
].find((path) => path && existsSync(path));

export const needsCluster = { skip: INITDB ? false : "PostgreSQL's initdb is not installed" };

async function freePort() {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** `stop` takes one of pg_ctl's modes: `fast` is an orderly shutdown, and `immediate` is as a crash. */
export async function startCluster(t) {
  const [folder, port] = [tempFolder(), await freePort()];
  // PostgreSQL refuses to run as root.
  const asOwner = process.getuid() === 0 ? ['runuser', '-u', 'postgres', '--'] : [];
  if (asOwner.length > 0) await run('chown', ['postgres', folder]);
  function postgres(program, ...args) {
    const [command, ...rest] = [...asOwner, join(dirname(INITDB), program), '-D', 'data', ...args];
    return run(command, rest, { cwd: folder });
  }
  const start = () => postgres('pg_ctl', '-l', 'log', '-o', `-h 127.0.0.1 -p ${port} -k '' -F`, 'start');
  const stop = (mode) => postgres('pg_ctl', '-m', mode, 'stop');
  await postgres('initdb', '-U', 'postgres', '-A', 'trust', '-E', 'UTF8', '--no-sync');
  await start();
  t.teardown(() => stop('immediate'));
  return { url: `postgres://postgres@127.0.0.1:${port}/postgres`, start, stop };
}
