import { z } from 'zod';

export const devices = z.strictObject({
  profiles: z.string().optional().describe('A folder of profile files, read after the built-in ones.'),
  gateway: z
    .boolean()
    .default(true)
    .describe('Serve other sites under /go/, for devices with no proxy setting.'),
  sites: z
    .record(
      z.string().regex(/^[^/:\s]+$/),
      z
        .url({ protocol: /^https?$/ })
        .regex(/^\w+:\/\/[^/?#]+\/?$/, 'expected an origin with no path, such as https://example.com'),
    )
    .default({})
    .describe('Site-owner mode: host names, and the origin whose small version each serves.'),
});
