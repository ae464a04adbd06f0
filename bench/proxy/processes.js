/** Starts the benchmark's servers, and reads their CPU time and memory from Linux's /proc. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';

const TICKS_PER_SECOND = 100;
const running = new Set();

export async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

function readOr(path, read = readFileSync) {
  try {
    return read(path, 'utf8');
  } catch {
    return ''; // The process has just ended.
  }
}

function family(pid) {
  const tasks = [...readOr(`/proc/${pid}/task`, readdirSync)];
  const children = tasks.flatMap((task) => readOr(`/proc/${pid}/task/${task}/children`).match(/\d+/g) ?? []);
  return [pid, ...children.flatMap(family)];
}

const sumOver = (pid, figure) => family(pid).reduce((sum, each) => sum + figure(each), 0);

/** User and system time, of the process and of the children that it has reaped. */
function ticksOf(pid) {
  const fields = readOr(`/proc/${pid}/stat`)
    .replace(/^.*\) /s, '')
    .split(' ');
  return fields.slice(11, 15).reduce((sum, field) => sum + Number(field), 0);
}

const mibOf = (field) => (pid) =>
  Number(new RegExp(`${field}:\\s+(\\d+)`).exec(readOr(`/proc/${pid}/status`))?.[1] ?? 0) / 1024;

/** Resolves once `port` takes connections. A daemon gives its real process id in `pidFile`. */
export async function startProcess(port, command, args, { stdout = 'ignore', pidFile } = {}) {
  const child = spawn(command, args.map(String), { stdio: ['ignore', stdout, 'ignore'] });
  for (;;) {
    const socket = connect(port, '127.0.0.1');
    const open = await once(socket, 'connect').catch(() => undefined);
    socket.destroy();
    if (open && (!pidFile || readOr(pidFile) !== '')) break;
    if (child.exitCode) throw new Error(`${command} ${args.join(' ')} ended with ${child.exitCode}`);
    await sleep(20);
  }
  const pid = pidFile ? Number(readOr(pidFile)) : child.pid;
  running.add(pid);
  child.unref();
  return {
    port,
    cpuSeconds: () => sumOver(pid, ticksOf) / TICKS_PER_SECOND,
    memory: () => sumOver(pid, mibOf('VmRSS')),
    peakMemory: () => sumOver(pid, mibOf('VmHWM')),
    resetPeak: () => writeFileSync(`/proc/${pid}/clear_refs`, '5'),
    stop: () => stop(pid),
  };
}

function stop(pid) {
  if (running.delete(pid) && readOr(`/proc/${pid}/stat`) !== '') process.kill(pid, 'SIGKILL');
}

process.on('exit', () => running.forEach(stop));
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(1));
