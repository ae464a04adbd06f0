import { z } from 'zod';
import { size } from './fields.js';

export const archive = z.strictObject({
  quota: size.optional().describe('The most that one user may keep. By default there is no limit.'),
});
