import { z } from 'zod';
import { duration, size } from './fields.js';

export const archive = z.strictObject({
  every: duration
    .prefault('6h')
    .describe('How often a clip is refreshed, unless its owner says. 0 for never.'),
  shortestInterval: duration.prefault('1s').describe('The shortest interval that a user may choose.'),
  refreshTime: duration.prefault('1m').describe('Time for one refresh, with its images and screenshot.'),
  hostDelay: duration.prefault('250ms').describe('The pause between scheduled refreshes on one host.'),
  concurrency: z.int().positive().default(16).describe('Jobs that each process runs at once.'),
  runJobs: z.boolean().default(true).describe('Run jobs in `serve`. Turn it off to leave them to `worker`.'),
  captureBytes: size.prefault('24MB').describe('The most images and fonts that one version stores.'),
  keepVersions: z.int().positive().optional().describe('Versions kept of each clip. By default, all.'),
  keepFor: duration
    .optional()
    .describe("The age at which a version is deleted, if it is not a clip's newest."),
  quota: size.optional().describe('The most that one user may keep. By default there is no limit.'),
});
