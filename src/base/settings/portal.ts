import { z } from 'zod';

export const portal = z.strictObject({
  publicUrl: z.url().optional().describe('The address at which people reach the portal.'),
  tls: z
    .strictObject({
      cert: z.string().describe('A PEM file with the certificate chain.'),
      key: z.string().describe('A PEM file with its key.'),
    })
    .optional()
    .describe('Serve the portal over TLS too, on the same port.'),
});
