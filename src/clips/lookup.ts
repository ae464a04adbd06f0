/** A user's clips as rules. Asked on every request, so it is cached, and checked against the store each second. */
import { LRUCache } from 'lru-cache';
import { messageOf } from '../base/errors.js';
import type { Log } from '../base/log.js';
import { createRuleIndex, type RuleIndex } from '../rules/rule-index.js';
import type { ClipStore } from '../store/clips.js';
import { toClip } from './clip.js';

const FRESH_MS = 1000;
const CACHED_RULES = 50_000;

interface Loaded {
  readonly edits: number;
  readonly index: RuleIndex;
}

export interface Lookup {
  rulesFor(userId: string): Promise<RuleIndex>;
  forget(userId: string): void;
}

export function createLookup({ rows, log }: { rows: ClipStore; log: Log }): Lookup {
  const checks = new LRUCache<string, Promise<RuleIndex>>({ max: CACHED_RULES, ttl: FRESH_MS });
  const loaded = new LRUCache<string, Loaded>({
    maxSize: CACHED_RULES,
    sizeCalculation: ({ index }) => Math.min(index.rules.length + 1, CACHED_RULES),
  });

  async function load(userId: string): Promise<RuleIndex> {
    const known = loaded.get(userId);
    try {
      const edits = await rows.edits(userId);
      if (known?.edits === edits) return known.index;
      const index = createRuleIndex((await rows.list(userId)).map((row) => toClip(row).rule));
      loaded.set(userId, { edits, index });
      return index;
    } catch (error) {
      // While the database is away, traffic goes on with the clips last seen, and with the rule files.
      log.warn({ error: messageOf(error) }, 'clips could not be loaded');
      return known?.index ?? createRuleIndex([]);
    }
  }

  return {
    rulesFor(userId) {
      const recent = checks.get(userId);
      if (recent) return recent;
      const check = load(userId);
      checks.set(userId, check);
      return check;
    },
    forget: (userId) => void checks.delete(userId),
  };
}
