import { z } from 'zod';
import { duration } from './fields.js';

export const links = z.strictObject({
  delay: duration.prefault('100ms').describe("The pause between a crawl's requests to one host."),
  timeout: duration.prefault('20s').describe('Time for one request of a crawl.'),
  retries: z.int().min(0).default(2).describe('Further tries after a timeout or a server error.'),
  concurrency: z.int().positive().default(4).describe('Requests that one crawl has open at once.'),
  maxPages: z.int().positive().default(10_000).describe('Pages that one crawl reads.'),
  sharedBase: z.string().optional().describe('The PostgreSQL URL that `links publish` copies to.'),
});
