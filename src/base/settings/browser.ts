import { z } from 'zod';

export const browser = z.strictObject({
  path: z.string().optional().describe("Chromium's executable. By default it is looked for on PATH."),
});
