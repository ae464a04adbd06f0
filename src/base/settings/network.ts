import { z } from 'zod';
import { listOf } from './fields.js';

export const clients = z.strictObject({
  allow: listOf(z.string()).optional().describe('Networks whose clients may use the proxy.'),
});

export const intercept = z.strictObject({
  hosts: listOf(z.string()).default([]).describe('HTTPS hosts to transcode though no rule names them.'),
  exempt: listOf(z.string()).default([]).describe('HTTPS hosts that are never intercepted.'),
});
