/** Users' regular expressions. One can take for ever on a short text, so they run against the clock. */
import { createContext, Script } from 'node:vm';
import { z } from 'zod';
import { messageOf, SubpageError } from '../../base/errors.js';

const FLAGS = 'gi';
const TIME_LIMIT_MS = 500;

export const ignorePattern = z
  .string()
  .min(1)
  .max(500)
  .superRefine((source, context) => {
    try {
      new RegExp(source, FLAGS);
    } catch (error) {
      context.addIssue({ code: 'custom', message: messageOf(error) });
    }
  });

/** `lines` less all text that a pattern matches. */
export function withoutMatches(lines: readonly string[], patterns: readonly string[]): readonly string[] {
  if (patterns.length === 0) return lines;
  let running = '';
  const strip = (): readonly string[] =>
    patterns.reduce((rest, source) => {
      running = source;
      const pattern = new RegExp(source, FLAGS);
      return rest.map((line) => line.replace(pattern, ''));
    }, lines);
  try {
    // Only a script's timeout can interrupt a regular expression.
    return new Script('strip()').runInContext(createContext({ strip }), { timeout: TIME_LIMIT_MS });
  } catch (error) {
    if (!/TIMEOUT/.test(String((error as { code?: unknown }).code))) throw error;
    throw new SubpageError('invalid', `The ignore pattern "${running}" takes too long. Make it simpler.`);
  }
}
