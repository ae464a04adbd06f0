import { z } from 'zod';

export const devices = z.strictObject({
  profiles: z.string().optional().describe('A folder of profile files, read after the built-in ones.'),
});
