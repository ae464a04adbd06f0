/** Finds a rule's regions with what the rule has learned, and keeps what this page teaches. */
import type { Limits } from '../../base/limits.js';
import type { Log } from '../../base/log.js';
import type { TagRange } from '../../html/tag-list.js';
import type { Rule } from '../../rules/rule.js';
import type { RuleStateStore } from '../../store/rule-states.js';
import type { PageSource } from '../visit.js';
import type { Finding } from '../work/match-page.js';
import type { WorkPool } from '../work/pool.js';
import type { Audience } from './audience.js';
import { createHealthWatch } from './health.js';
import { createLastCopies, type LastCopies } from './last-copies.js';
import { createMemories, type Memories } from './memories.js';

export interface FindOptions {
  readonly audience: Audience;
  /** When false, nothing is stored or logged. */
  readonly learn?: boolean | undefined;
  readonly fullPageUrl?: string | undefined;
  readonly near?: TagRange | undefined;
  readonly signal?: AbortSignal | undefined;
}

export interface Finder {
  find(rule: Rule, source: PageSource, options: FindOptions): Promise<Finding>;
  readonly memories: Memories;
  readonly copies: LastCopies;
}

export function createFinder(parts: {
  states: RuleStateStore;
  pool: WorkPool;
  limits: Limits;
  log: Log;
  onStoreFailure(error: unknown): undefined;
}): Finder {
  const { states, pool, limits, log, onStoreFailure } = parts;
  const memories = createMemories(states, onStoreFailure);
  const copies = createLastCopies(states, onStoreFailure);
  const health = createHealthWatch(states, log, onStoreFailure);
  return {
    memories,
    copies,
    async find(rule, source, { audience, learn = true, near, fullPageUrl, signal }) {
      const url = new URL(source.url);
      const memory = await memories.recall(rule, audience);
      const searching = (health.last(rule, url, audience) ?? 'found') !== 'found';
      const finding = await pool.match(
        { source, rule, limits, memory, near, learn, fullPageUrl },
        searching,
        signal,
      );
      if (!learn) return finding;
      if (finding.memory !== undefined) await memories.remember(rule, audience, finding.memory);
      if (finding.missing === 0 && rule.onMiss === 'last') await copies.keep(rule, url, audience, finding);
      await health.report(rule, url, audience, finding);
      return finding;
    },
  };
}
