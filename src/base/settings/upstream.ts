import { z } from 'zod';
import { duration, listOf, size } from './fields.js';

export const upstream = z.strictObject({
  allowPrivate: z.boolean().default(false).describe('Fetch from loopback and private networks too.'),
  allow: listOf(z.string())
    .default([])
    .describe('Private destinations to fetch from, such as 10.1.0.0/16, 127.0.0.1:3000 or *.lan.'),
  tunnelPorts: listOf(z.int().min(1).max(65535))
    .default([443])
    .describe('The ports of public hosts that CONNECT may reach.'),
  timeout: duration
    .pipe(z.number().positive().max(86_400_000))
    .prefault('30s')
    .describe('How long an origin may stay silent.'),
  proxy: z
    .url({ protocol: /^https?$/, error: 'expected a URL such as http://proxy.example:3128' })
    .optional()
    .describe('Another proxy to send all traffic through. Its URL may hold a name and password.'),
  direct: listOf(z.string()).default([]).describe('Destinations that are reached without that proxy.'),
  trust: listOf(z.string()).default([]).describe('PEM files of more root certificates to trust in origins.'),
});

export const cache = z.strictObject({
  pages: size.prefault('48MB').describe('Memory for pages as origins sent them; 0 keeps none.'),
  results: size.prefault('32MB').describe('Memory for finished pages and images.'),
});
