import { z } from 'zod';
import { listOf } from './fields.js';

export const metrics = z.strictObject({
  allow: listOf(z.string())
    .default(['127.0.0.0/8', '::1'])
    .describe('Networks that may read /metrics without signing in as an admin.'),
});
