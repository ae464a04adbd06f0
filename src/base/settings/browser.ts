import { z } from 'zod';
import { duration } from './fields.js';

export const browser = z.strictObject({
  path: z.string().optional().describe("Chromium's executable. By default it is looked for on PATH."),
  pages: z.int().min(1).default(4).describe('Pages that Chromium loads at once. Others wait their turn.'),
  timeout: duration.prefault('30s').describe('Time that one page may spend in Chromium.'),
  idleTime: duration.prefault('1m').describe('Time without work after which Chromium is closed.'),
  sandbox: z
    .boolean()
    .default(true)
    .describe("Use Chromium's sandbox. It is always off for root, since Chromium refuses to start with it."),
});
