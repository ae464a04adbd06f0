import { z } from 'zod';

export const time = z.string().meta({ format: 'date-time' });

export const health = z
  .enum(['new', 'found', 'repaired', 'lost'])
  .describe('`new`: not tried yet. `repaired`: found again after its page changed.');

export function timeOf(ms: number | undefined): string | null {
  return ms === undefined ? null : new Date(ms).toISOString();
}
