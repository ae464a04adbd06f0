import { setMaxListeners } from 'node:events';
import { runInProcess } from './in-process.js';
import type { RunnerOptions } from './task.js';

export interface Jobs {
  /** Cuts the running jobs short, and waits for them. What they had not done stays due. */
  stop(): Promise<void>;
}

/** On PostgreSQL (`database`), tasks that come earlier in the list run first. */
export async function startJobs(options: RunnerOptions & { database?: string | undefined }): Promise<Jobs> {
  const { database } = options;
  const stopping = new AbortController();
  setMaxListeners(0, stopping.signal);
  const finished =
    database === undefined
      ? runInProcess(options, stopping.signal)
      : (await import('./on-postgres.js')).runOnPostgres({ ...options, database }, stopping.signal);
  return {
    stop() {
      stopping.abort();
      return finished;
    },
  };
}
