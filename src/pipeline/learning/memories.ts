/** What each rule has learned. Reads come from memory, so rules keep serving while the database is away. */
import { LRUCache } from 'lru-cache';
import type { Rule } from '../../rules/rule.js';
import type { RuleStateStore } from '../../store/rule-states.js';
import { type Audience, EVERYONE } from './audience.js';

export interface Memories {
  /** The audience's own memory of the rule, or else the shared one. */
  recall(rule: Rule, audience: Audience): Promise<string | undefined>;
  remember(rule: Rule, audience: Audience, memory: string): Promise<void>;
  clear(): void;
}

/** How soon one node sees what another learned. */
const REREAD_MS = 5000;
const CACHE_BYTES = 16 * 2 ** 20;

export function createMemories(states: RuleStateStore, onFailure: (error: unknown) => undefined): Memories {
  const cache = new LRUCache<string, { readonly memory: string | undefined; readAt: number }>({
    maxSize: CACHE_BYTES,
    sizeCalculation: ({ memory }, key) => (memory?.length ?? 0) + key.length + 100,
  });
  const keyOf = (rule: Rule, { scope }: Audience): string => `${rule.revision} ${scope} ${rule.id}`;

  async function recallOwn(rule: Rule, audience: Audience): Promise<string | undefined> {
    const key = keyOf(rule, audience);
    const known = cache.get(key);
    if (!audience.stored || (known && Date.now() - known.readAt < REREAD_MS)) return known?.memory;
    if (known) known.readAt = Date.now();
    const reading = states
      .memory(rule, audience.scope)
      .catch(onFailure)
      .then((stored) => {
        // Something learned while the read was under way is newer than what it read.
        if (cache.peek(key) === known)
          cache.set(key, { memory: stored ?? known?.memory, readAt: Date.now() });
        return cache.peek(key)?.memory;
      });
    return known ? known.memory : reading;
  }

  return {
    recall: async (rule, audience) =>
      (await recallOwn(rule, audience)) ?? (audience === EVERYONE ? undefined : recallOwn(rule, EVERYONE)),
    async remember(rule, audience, memory) {
      cache.set(keyOf(rule, audience), { memory, readAt: Date.now() });
      if (audience.stored) await states.saveMemory(rule, audience.scope, memory).catch(onFailure);
    },
    clear: () => cache.clear(),
  };
}
