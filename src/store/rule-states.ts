/** What the server knows of each rule: what it learned, its health, and its last good copies. */
import type { Store } from './store.js';

interface Tables {
  rule_memories: { rule_id: string; scope: string; revision: string; memory: string };
  rule_health: { rule_id: string; revision: string; health: string; since: number };
  last_copies: {
    rule_id: string;
    scope: string;
    page: string;
    revision: string;
    copy: string;
    seen_at: number;
  };
}

/** What was stored for another revision of the rule is never read. */
export interface RuleKey {
  readonly id: string;
  readonly revision: string;
}

export interface StoredHealth {
  readonly ruleId: string;
  readonly revision: string;
  readonly health: string;
  readonly since: number;
}

export interface RuleStateStore {
  /** `scope` is a user's id, or empty for what all clients share. */
  memory(rule: RuleKey, scope: string): Promise<string | undefined>;
  saveMemory(rule: RuleKey, scope: string, memory: string): Promise<void>;
  /** Whether that was a change. Of several nodes that report one change, one is told so. */
  saveHealth(rule: RuleKey, health: string, since: number): Promise<boolean>;
  allHealth(): Promise<StoredHealth[]>;
  lastCopy(
    rule: RuleKey,
    scope: string,
    page: string,
  ): Promise<{ copy: string; seen_at: number } | undefined>;
  saveLastCopy(rule: RuleKey, scope: string, page: string, copy: string, seenAt: number): Promise<void>;
  forget(ruleId: string): Promise<void>;
}

/** Of a pattern that covers many pages, the copies of those seen last are kept. */
const COPIES_PER_RULE = 500;

export function createRuleStateStore(store: Store): RuleStateStore {
  const db = store.tables<Tables>();
  return {
    async memory({ id, revision }, scope) {
      const row = await db
        .selectFrom('rule_memories')
        .select('memory')
        .where((where) => where.and({ rule_id: id, scope, revision }))
        .executeTakeFirst();
      return row?.memory;
    },
    async saveMemory({ id, revision }, scope, memory) {
      await db
        .insertInto('rule_memories')
        .values({ rule_id: id, scope, revision, memory })
        .onConflict((conflict) => conflict.columns(['rule_id', 'scope']).doUpdateSet({ revision, memory }))
        .execute();
    },
    async saveHealth({ id, revision }, health, since) {
      const changed = await db
        .insertInto('rule_health')
        .values({ rule_id: id, revision, health, since })
        .onConflict((conflict) =>
          conflict
            .column('rule_id')
            .doUpdateSet({ revision, health, since })
            .where((where) =>
              where('rule_health.health', '!=', health).or('rule_health.revision', '!=', revision),
            ),
        )
        .returning('rule_id')
        .executeTakeFirst();
      return changed !== undefined;
    },
    allHealth: () =>
      db.selectFrom('rule_health').select(['rule_id as ruleId', 'revision', 'health', 'since']).execute(),
    lastCopy: ({ id, revision }, scope, page) =>
      db
        .selectFrom('last_copies')
        .select(['copy', 'seen_at'])
        .where((where) => where.and({ rule_id: id, scope, page, revision }))
        .executeTakeFirst(),
    async saveLastCopy({ id, revision }, scope, page, copy, seenAt) {
      const values = { revision, copy, seen_at: seenAt };
      await db
        .insertInto('last_copies')
        .values({ rule_id: id, scope, page, ...values })
        .onConflict((conflict) => conflict.columns(['rule_id', 'scope', 'page']).doUpdateSet(values))
        .execute();
      const newestToDrop = db
        .selectFrom('last_copies')
        .select('seen_at')
        .where('rule_id', '=', id)
        .orderBy('seen_at', 'desc')
        .limit(1)
        .offset(COPIES_PER_RULE);
      await db
        .deleteFrom('last_copies')
        .where('rule_id', '=', id)
        .where('seen_at', '<=', newestToDrop)
        .execute();
    },
    async forget(ruleId) {
      for (const table of ['rule_memories', 'rule_health', 'last_copies'] as const) {
        await db.deleteFrom(table).where('rule_id', '=', ruleId).execute();
      }
    },
  };
}
