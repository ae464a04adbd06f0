/** Keeps heavy pages off the main thread. Light ones stay on it: handing them over costs more than it saves. */
import { availableParallelism } from 'node:os';
import type { Piscina } from 'piscina';
import { SubpageError } from '../../base/errors.js';
import { type Limits, overLimit } from '../../base/limits.js';
import type { FitJob, Fitted } from './fit-source.js';
import type { Finding, MatchJob } from './match-page.js';
import type { Outcome, Task, TaskResult } from './tasks.js';

export interface WorkPool {
  /** `searching` says that the rule is likely to need the similarity search. */
  match(job: MatchJob, searching: boolean, signal?: AbortSignal): Promise<Finding>;
  fit(job: FitJob, signal?: AbortSignal): Promise<Fitted | undefined>;
  close(): Promise<void>;
}

/** The page sizes at which each kind of work takes about five milliseconds. */
const LIGHT_BYTES = { match: 384 * 1024, search: 96 * 1024, fit: 48 * 1024 };

const IDLE_MS = 30_000;

export function tooBusy(limits: Limits): SubpageError {
  return new SubpageError(
    'busy',
    `${overLimit('The work that is waiting', 'queuedWork', limits).message} Try again soon.`,
  );
}

export function createWorkPool({ limits, processes }: { limits: Limits; processes: number }): WorkPool {
  const maxThreads = Math.min(8, Math.max(1, Math.floor(availableParallelism() / processes) - 1));
  let threads: Promise<Piscina> | undefined;
  let pending = 0;

  async function start(): Promise<Piscina> {
    const { Piscina } = await import('piscina');
    const filename = new URL('./tasks.js', import.meta.url).href;
    return new Piscina({
      filename,
      minThreads: 0,
      maxThreads,
      idleTimeout: IDLE_MS,
      recordTiming: false,
      resourceLimits: { maxYoungGenerationSizeMb: 12 },
    });
  }

  async function run(task: Task, heavy: boolean, signal: AbortSignal | undefined): Promise<TaskResult> {
    signal?.throwIfAborted();
    if (!heavy) return (await import('./tasks.js')).perform(task);
    if (pending >= maxThreads + limits.queuedWork) throw tooBusy(limits);
    pending += 1;
    try {
      threads ??= start();
      const outcome: Outcome = await (await threads).run(task);
      if ('result' in outcome) return outcome.result;
      throw new SubpageError(outcome.failure.kind, outcome.failure.message, outcome.failure);
    } finally {
      pending -= 1;
    }
  }

  return {
    match(job, searching, signal) {
      const heavy = job.source.bytes.length > LIGHT_BYTES[searching ? 'search' : 'match'];
      return run({ match: job }, heavy, signal) as Promise<Finding>;
    },
    fit(job, signal) {
      const heavy = job.reader !== undefined || job.source.bytes.length > LIGHT_BYTES.fit;
      return run({ fit: job }, heavy, signal) as Promise<Fitted | undefined>;
    },
    close: async () => (await threads)?.destroy(),
  };
}
