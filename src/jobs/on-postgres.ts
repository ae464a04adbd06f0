/** With PostgreSQL, every process queues what is due, and graphile-worker gives each job to one of them. */
import { setMaxListeners } from 'node:events';
import { Logger, runMigrations, runTaskList, type TaskList, type WorkerPool } from 'graphile-worker';
import pg from 'pg';
import { messageOf } from '../base/errors.js';
import { jobQueueOn } from '../store/job-queue.js';
import { pause } from './pause.js';
import { POLL_MS, type RunnerOptions, runJob } from './task.js';

const RECONNECT_MS = 1000;
const KEYS_PER_POLL = 1000;
/** Unless it batches them, the library does not catch a failure to mark a job as done, and the process dies. */
const BATCHED = { worker: { completeJobBatchDelay: 0, failJobBatchDelay: 0 } };

type Options = RunnerOptions & { readonly database: string };

/** Runs jobs until `stop` aborts, and throws as soon as the database fails. */
async function runUntilFailure(options: Options, stop: AbortSignal, onReady: () => void): Promise<void> {
  const { tasks, concurrency, log } = options;
  const failed = new AbortController();
  const fail = (error: unknown): void => failed.abort(error);
  const signal = AbortSignal.any([stop, failed.signal]);
  setMaxListeners(0, signal);
  const connection = { connectionString: options.database, connectionTimeoutMillis: 5000, keepAlive: true };
  const client = new pg.Client({ ...connection, query_timeout: 15_000 }).on('error', fail);
  const pgPool = new pg.Pool({ ...connection, max: 4 })
    .on('error', fail)
    .on('connect', (pooled) => pooled.on('error', fail));
  const logger = new Logger(() => (_, message) => log.debug({ message }, 'graphile-worker'));
  const taskList: TaskList = Object.fromEntries(
    tasks.map((task) => [task.name, (key: unknown) => runJob({ task, key: String(key), signal }, options)]),
  );
  let workers: WorkerPool | undefined;
  try {
    await client.connect();
    await runMigrations({ pgPool, logger });
    workers = runTaskList({ concurrency, logger, preset: BATCHED, noHandleSignals: true }, taskList, pgPool);
    workers.promise.then(() => fail(new Error('The workers stopped.')), fail);
    const queue = jobQueueOn(client);
    await queue.signOn(workers.id);
    onReady();
    while (!signal.aborted) {
      await queue.freeAbandonedJobs(workers.id);
      for (const [priority, task] of tasks.entries()) {
        await queue.add(task.name, await task.due(Date.now(), KEYS_PER_POLL), priority);
      }
      await pause(POLL_MS, signal);
    }
    if (!stop.aborted) throw failed.signal.reason;
  } finally {
    failed.abort();
    await Promise.allSettled([workers?.gracefulShutdown()]);
    await Promise.allSettled([client.end(), pgPool.end()]);
  }
}

export async function runOnPostgres(options: Options, stop: AbortSignal): Promise<void> {
  let paused = false;
  while (!stop.aborted) {
    try {
      await runUntilFailure(options, stop, () => {
        if (paused) options.log.info('jobs resumed');
        paused = false;
      });
    } catch (error) {
      if (!paused) options.log.warn({ error: messageOf(error) }, 'jobs paused until the database is back');
      paused = true;
      await pause(RECONNECT_MS, stop);
    }
  }
}
