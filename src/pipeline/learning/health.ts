/** Logs a change in a rule's health once. */
import { LRUCache } from 'lru-cache';
import { type Log, loggableUrl } from '../../base/log.js';
import type { Rule } from '../../rules/rule.js';
import type { RuleStateStore } from '../../store/rule-states.js';
import type { Health } from '../visit.js';
import type { Audience } from './audience.js';

export interface HealthWatch {
  /** How the rule did on this page the last time, if this process saw it. */
  last(rule: Rule, url: URL, audience: Audience): Health | undefined;
  report(
    rule: Rule,
    url: URL,
    audience: Audience,
    finding: { health: Health; method: string },
  ): Promise<void>;
}

export function createHealthWatch(
  states: RuleStateStore,
  log: Log,
  onFailure: (error: unknown) => undefined,
): HealthWatch {
  // Only a change on one page counts. A pattern that covers some pages with the region and some without
  // would otherwise be lost and found again with every other request.
  const pages = new LRUCache<string, Health>({ max: 20_000 });
  const keyOf = (rule: Rule, url: URL, { scope }: Audience): string =>
    `${rule.revision} ${scope === ''} ${url.host}${url.pathname}${url.search} ${rule.id}`;
  return {
    last: (rule, url, audience) => pages.get(keyOf(rule, url, audience)),
    async report(rule, url, audience, { health, method }) {
      const key = keyOf(rule, url, audience);
      if (pages.get(key) === health) return;
      pages.set(key, health);
      const changed = await states.saveHealth(rule, health, Date.now()).catch(onFailure);
      if (changed === false) return;
      const line = { rule: rule.name, owner: rule.owner, health, match: method, url: loggableUrl(url) };
      log[health === 'lost' ? 'warn' : 'info'](line, `rule ${health}`);
    },
  };
}
