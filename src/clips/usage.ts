/** Adds up what each clip served, and writes it once a second rather than on every request. */
import { messageOf } from '../base/errors.js';
import type { Log } from '../base/log.js';
import type { Rule } from '../rules/rule.js';
import type { ClipStore, Usage } from '../store/clips.js';
import { clipIdOf } from './clip.js';

const FLUSH_MS = 1000;

export interface UsageMeter {
  /** Rules that are not clips are passed over. */
  served(usage: Usage & { rule: Rule }): void;
  flush(): Promise<void>;
}

export function createUsageMeter({ rows, log }: { rows: ClipStore; log: Log }): UsageMeter {
  const pending = new Map<string, Usage>();
  let timer: NodeJS.Timeout | undefined;

  async function flush(): Promise<void> {
    clearTimeout(timer);
    timer = undefined;
    const batch = [...pending];
    pending.clear();
    try {
      for (const [id, usage] of batch) await rows.addUsage(id, usage);
    } catch (error) {
      log.warn({ error: messageOf(error) }, 'the bytes that clips saved could not be stored');
    }
  }

  return {
    served({ rule, bytesIn, bytesOut, health }) {
      const id = clipIdOf(rule);
      if (id === undefined) return;
      const sum = pending.get(id);
      pending.set(id, {
        bytesIn: bytesIn + (sum?.bytesIn ?? 0),
        bytesOut: bytesOut + (sum?.bytesOut ?? 0),
        health: health ?? sum?.health,
      });
      timer ??= setTimeout(flush, FLUSH_MS).unref();
    },
    flush,
  };
}
