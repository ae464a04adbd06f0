import { z } from 'zod';

export const links = z.strictObject({
  sharedBase: z.string().optional().describe('The PostgreSQL URL that `links publish` copies to.'),
});
