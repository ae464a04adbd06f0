import { z } from 'zod';

const DAY_MS = 86_400_000;

export const crawlOptions = z.object({
  delay: z.int().min(0).max(DAY_MS),
  timeout: z.int().min(1).max(DAY_MS),
  retries: z.int().min(0).max(100),
  concurrency: z.int().min(1).max(256),
  maxPages: z.int().min(1),
  ignoreRobots: z.boolean().default(false),
  external: z.boolean().default(false),
});

export type CrawlOptions = z.output<typeof crawlOptions>;
