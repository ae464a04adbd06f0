import { z } from 'zod';
import { duration } from './fields.js';

export const portal = z.strictObject({
  publicUrl: z
    .url({ protocol: /^https?$/ })
    .optional()
    .describe('The address at which people reach the portal.'),
  proxyAddress: z
    .string()
    .refine((text) => /^[^/@?#]+:\d+$/.test(text) && URL.canParse(`http://${text}`), 'expected HOST:PORT')
    .optional()
    .describe(
      'The HOST:PORT that /setup and the PAC file give devices. By default, the one the client came by.',
    ),
  tls: z
    .strictObject({
      cert: z.string().describe('A PEM file with the certificate chain.'),
      key: z.string().describe('A PEM file with its key.'),
    })
    .optional()
    .describe('Serve the portal over TLS too, on the same port.'),
  signInLifetime: duration
    .pipe(
      z
        .number()
        .min(60_000, 'the shortest is 1m')
        .max(365 * 86_400_000, 'the longest is 365d'),
    )
    .prefault('30d')
    .describe('How long a browser stays signed in.'),
  digestWait: duration
    .prefault('3s')
    .describe('How long the digest waits for a site before it shows the last version of that clip.'),
});
