import { type Jobs, startJobs } from '../../jobs/jobs.js';
import type { RunnerOptions } from '../../jobs/task.js';
import type { Services } from '../services.js';

export function openJobs(
  { settings, log, clips }: Services,
  { onJob }: Pick<RunnerOptions, 'onJob'> = {},
): Promise<Jobs> {
  const { database, archive } = settings;
  if (!archive.runJobs) return Promise.resolve({ stop: async () => {} });
  return startJobs({ tasks: clips.tasks, concurrency: archive.concurrency, database, log, onJob });
}
