import { z } from 'zod';
import { duration, listOf, size } from './fields.js';

export const upstream = z.strictObject({
  allowPrivate: z.boolean().default(false).describe('Fetch from loopback and private networks too.'),
  allow: listOf(z.string()).default([]).describe('Single private networks or addresses to fetch from.'),
  timeout: duration.prefault('30s').describe('How long an origin may stay silent.'),
});

export const cache = z.strictObject({
  pages: size.prefault('64MB').describe('Memory for pages as origins sent them.'),
  results: size.prefault('32MB').describe('Memory for finished pages and images.'),
});
