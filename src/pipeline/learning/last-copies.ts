/** The last good copy of each page's region, for `onMiss: last`. */
import { LRUCache } from 'lru-cache';
import { sha256 } from '../../base/tokens.js';
import type { Rule } from '../../rules/rule.js';
import { addressOf } from '../../rules/url-pattern.js';
import type { RuleStateStore } from '../../store/rule-states.js';
import type { Finding } from '../work/match-page.js';
import { type Audience, EVERYONE } from './audience.js';

export type Copy = Pick<Finding, 'html' | 'title' | 'lang' | 'charset'>;

export interface LastCopies {
  keep(rule: Rule, url: URL, audience: Audience, copy: Copy): Promise<void>;
  /** The audience's own, or else the shared one. */
  find(rule: Rule, url: URL, audience: Audience): Promise<(Copy & { readonly seenAt: number }) | undefined>;
}

/** An unchanged copy's time is stored no oftener than this. */
const RESTAMP_MS = 60_000;

export function createLastCopies(
  states: RuleStateStore,
  onFailure: (error: unknown) => undefined,
): LastCopies {
  const recent = new LRUCache<string, { copy: string; seen_at: number }>({
    maxSize: 8 * 2 ** 20,
    sizeCalculation: ({ copy }) => copy.length + 300,
  });
  // Hashed, since a query may hold a secret.
  const pageOf = (url: URL): string => sha256(JSON.stringify(addressOf(url)));
  const keyOf = (rule: Rule, page: string, { scope }: Audience): string =>
    `${rule.revision} ${scope} ${page} ${rule.id}`;

  async function findOwn(
    rule: Rule,
    page: string,
    audience: Audience,
  ): ReturnType<RuleStateStore['lastCopy']> {
    const stored = audience.stored
      ? await states.lastCopy(rule, audience.scope, page).catch(onFailure)
      : undefined;
    return stored ?? recent.get(keyOf(rule, page, audience));
  }

  return {
    async keep(rule, url, audience, { html, title, lang, charset }) {
      const [page, copy, now] = [pageOf(url), JSON.stringify({ html, title, lang, charset }), Date.now()];
      const key = keyOf(rule, page, audience);
      const known = recent.get(key);
      if (known?.copy === copy && now - known.seen_at < RESTAMP_MS) return;
      recent.set(key, { copy, seen_at: now });
      if (audience.stored) await states.saveLastCopy(rule, audience.scope, page, copy, now).catch(onFailure);
    },
    async find(rule, url, audience) {
      const page = pageOf(url);
      const found = (await findOwn(rule, page, audience)) ?? (await findOwn(rule, page, EVERYONE));
      return found && { ...(JSON.parse(found.copy) as Copy), seenAt: found.seen_at };
    },
  };
}
