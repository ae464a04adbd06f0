/** What the commands that keep running share: their log, their memory, and how they stop. */
import { setFlagsFromString } from 'node:v8';
import { destination } from 'pino';
import { createLog, type Log, type LogLevel } from '../base/log.js';

/** A pipe takes this much in one piece, so the lines of several processes never mix. */
const WHOLE_WRITE = 4000;
const LARGE_PROCESS = 300 * 2 ** 20;

/** JSON lines on standard output, or readable text when that is a terminal. */
export async function openLog(level: LogLevel): Promise<Log> {
  if (process.stdout.isTTY) {
    const { build } = await import('pino-pretty');
    return createLog(level, build({ singleLine: true, translateTime: 'SYS:HH:MM:ss', sync: true }));
  }
  // Lines are joined and written once for each turn of the event loop. A log that cannot be written,
  // as on a full disk, must not stop the proxy.
  const output = destination({ sync: true, retryEAGAIN: () => true }).on('error', () => {});
  let pending = '';
  const flush = (): void => {
    const lines = pending;
    pending = '';
    if (lines !== '') output.write(lines);
  };
  process.on('exit', flush);
  return createLog(level, {
    write(line) {
      if (pending.length + line.length > WHOLE_WRITE) flush();
      if (pending === '') setImmediate(flush);
      pending += line;
    },
  });
}

/** V8 would let a busy heap grow to four times what is live. */
export function keepHeapSmall(): void {
  setFlagsFromString('--heap-growing-percent=30');
}

/** Frequent collections make each page dearer, so a server starts them only once it has grown large. */
export function keepHeapSmallOnceLarge(): void {
  const watch = setInterval(() => {
    if (process.memoryUsage.rss() < LARGE_PROCESS) return;
    clearInterval(watch);
    keepHeapSmall();
  }, 1000).unref();
}

/** Resolves at the first SIGTERM or SIGINT. A second one ends the process at once. */
export function stopSignal(): Promise<NodeJS.Signals> {
  return new Promise((resolve) => {
    const stop = (signal: NodeJS.Signals): void => {
      process.off('SIGTERM', stop).off('SIGINT', stop);
      resolve(signal);
    };
    process.on('SIGTERM', stop).on('SIGINT', stop);
  });
}
