import { z } from 'zod';
import { duration, listOf } from './fields.js';

export const clients = z.strictObject({
  allow: listOf(z.string())
    .optional()
    .describe(
      'Networks whose clients may use the proxy and the gateway, such as 192.168.1.0/24. ' +
        'By default: loopback and private networks, or with `auth` any network.',
    ),
  drainTime: duration.prefault('10s').describe('How long open requests may run on after SIGTERM.'),
});

const hostPattern = z
  .string()
  .regex(
    /^(\*|(\*\.)?[^\s*/:?#@[\]]+|\[[\da-f:.]+\])$/i,
    'expected a host such as example.com or *.example.com, with no scheme, port or path',
  );

export const intercept = z.strictObject({
  hosts: listOf(hostPattern)
    .default([])
    .describe('HTTPS hosts to transcode though no rule names them: example.com, *.example.com or *.'),
  exempt: listOf(hostPattern).default([]).describe('HTTPS hosts that are never intercepted.'),
  backOff: duration
    .prefault('5m')
    .describe('How long a client that rejects our certificate gets plain tunnels to that host.'),
});
