import { z } from 'zod';
import { LIMITS, type LimitName } from '../limits.js';
import { archive } from './archive.js';
import { browser } from './browser.js';
import { devices } from './devices.js';
import { duration, formatVersion, size } from './fields.js';
import { links } from './links.js';
import { metrics } from './metrics.js';
import { clients, intercept } from './network.js';
import { portal } from './portal.js';
import { cache, upstream } from './upstream.js';

function limit({ value, unit, about }: (typeof LIMITS)[LimitName]): z.ZodDefault<z.ZodType<number>> {
  const field: z.ZodType<number> = { size, duration, count: z.int().nonnegative() }[unit];
  return field.default(value).describe(about);
}

const limits = z.strictObject(
  Object.fromEntries(Object.entries(LIMITS).map(([name, entry]) => [name, limit(entry)])) as Record<
    LimitName,
    ReturnType<typeof limit>
  >,
);

export const settingsSchema = z.strictObject({
  version: formatVersion,
  listen: z.string().default('127.0.0.1:8080').describe('HOST:PORT to listen on. Port 0 takes a free one.'),
  rules: z.string().optional().describe('The folder of rule files.'),
  data: z.string().optional().describe('The folder for the SQLite database.'),
  certs: z.string().optional().describe('The folder for the certificate authority.'),
  database: z
    .string()
    .regex(/^postgres(ql)?:\/\//, 'expected a URL such as postgres://user@host/name')
    .optional()
    .describe('A PostgreSQL URL, to use in place of SQLite.'),
  auth: z.boolean().optional().describe('Make proxy and gateway clients sign in.'),
  processes: z.int().min(1).default(1).describe('How many processes serve the port.'),
  logLevel: z.enum(['debug', 'info', 'warn', 'error', 'silent']).default('info').describe('What is logged.'),
  clients: clients.prefault({}),
  upstream: upstream.prefault({}),
  intercept: intercept.prefault({}),
  cache: cache.prefault({}),
  devices: devices.prefault({}),
  portal: portal.prefault({}),
  browser: browser.prefault({}),
  archive: archive.prefault({}),
  links: links.prefault({}),
  metrics: metrics.prefault({}),
  limits: limits.prefault({}),
});

export type Settings = z.output<typeof settingsSchema>;
