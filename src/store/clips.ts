import type { Kysely } from 'kysely';
import { asOwner, type OwnerTables } from './clip-owners.js';
import type { Store } from './store.js';

export interface ClipRow {
  id: string;
  user_id: string;
  name: string;
  folded_name: string;
  position: number;
  spec: string;
  options: string;
  /** Null for a clip with no one page to refresh. */
  host: string | null;
  feed_token: string;
  created_at: number;
  health: 'new' | 'found' | 'repaired' | 'lost';
  health_since: number;
  /** When a refresh first missed the region. Unlike `health`, no visit of the owner's changes it. */
  lost_at: number | null;
  error: string | null;
  failures: number;
  /** Goes up with each refresh and each new pick, so that a refresh can tell that it was overtaken. */
  turn: number;
  checked_at: number | null;
  due_at: number | null;
  latest_version: number;
  changed_at: number | null;
  read_version: number;
  /** Of the text that the owner last read live. */
  read_hash: string | null;
  bytes_in: number;
  bytes_out: number;
}

/** One user's clips, inside a transaction. */
export interface ClipEditor {
  get(id: string): Promise<ClipRow | undefined>;
  named(foldedName: string): Promise<ClipRow | undefined>;
  ids(): Promise<string[]>;
  append(row: Omit<ClipRow, 'position'>): Promise<ClipRow>;
  update(id: string, changes: Partial<ClipRow>): Promise<void>;
}

export interface Usage {
  readonly bytesIn: number;
  readonly bytesOut: number;
  readonly health?: ClipRow['health'] | undefined;
  readonly readHash?: string | undefined;
}

export type HealthRow = Pick<
  ClipRow,
  'id' | 'user_id' | 'name' | 'host' | 'health' | 'health_since' | 'error'
>;

export interface ClipStore {
  list(userId: string): Promise<ClipRow[]>;
  /** Of every user, for an admin. */
  healthOfAll(): Promise<HealthRow[]>;
  get(userId: string, id: string): Promise<ClipRow | undefined>;
  named(userId: string, foldedName: string): Promise<ClipRow | undefined>;
  /** Changes whenever the user's clips are edited. */
  edits(userId: string): Promise<number>;
  edit<Result>(userId: string, work: (editor: ClipEditor) => Promise<Result>): Promise<Result>;
  addUsage(id: string, usage: Usage): Promise<void>;
  markRead(userId: string, id: string, version: number): Promise<void>;
  /** Hosts with a clip that is due, the longest overdue first. */
  dueHosts(now: number, limit: number): Promise<string[]>;
  dueOn(host: string, now: number, limit: number): Promise<ClipRow[]>;
  /** Puts off every scheduled refresh on a host. */
  postpone(host: string, until: number): Promise<void>;
}

type Db = Kysely<{ clips: ClipRow }>;

const ofUser = (db: Db, userId: string) => db.selectFrom('clips').where('user_id', '=', userId);

export function clipEditor(db: Db, userId: string): ClipEditor {
  return {
    get: (id) => ofUser(db, userId).selectAll().where('id', '=', id).executeTakeFirst(),
    named: (name) => ofUser(db, userId).selectAll().where('folded_name', '=', name).executeTakeFirst(),
    ids: async () =>
      (await ofUser(db, userId).select('id').orderBy('position').execute()).map(({ id }) => id),
    async append(clip) {
      const last = await ofUser(db, userId)
        .select(({ fn }) => fn.max('position').as('position'))
        .executeTakeFirst();
      const row = { ...clip, position: (last?.position ?? -1) + 1 };
      await db.insertInto('clips').values(row).execute();
      return row;
    },
    async update(id, changes) {
      await db.updateTable('clips').set(changes).where('user_id', '=', userId).where('id', '=', id).execute();
    },
  };
}

export function createClipStore(store: Store): ClipStore {
  const db: Db = store.tables();
  return {
    list: (userId) => ofUser(db, userId).selectAll().orderBy('position').execute(),
    healthOfAll: () =>
      db
        .selectFrom('clips')
        .select(['id', 'user_id', 'name', 'host', 'health', 'health_since', 'error'])
        .orderBy('user_id')
        .orderBy('position')
        .execute(),
    get: (userId, id) => clipEditor(db, userId).get(id),
    named: (userId, name) => clipEditor(db, userId).named(name),
    async edits(userId) {
      const owner = store.tables<OwnerTables>().selectFrom('clip_owners').where('user_id', '=', userId);
      return (await owner.select('edits').executeTakeFirst())?.edits ?? 0;
    },
    edit: (userId, work) =>
      asOwner(store, { userId, edits: 1 }, (tx) => work(clipEditor(tx.tables(), userId))),
    async addUsage(id, { bytesIn, bytesOut, health, readHash }) {
      await db
        .updateTable('clips')
        .set((row) => ({
          bytes_in: row('bytes_in', '+', bytesIn),
          bytes_out: row('bytes_out', '+', bytesOut),
          ...(readHash && { read_hash: readHash, read_version: row.ref('latest_version') }),
        }))
        .where('id', '=', id)
        .execute();
      if (!health) return;
      const changed = db.updateTable('clips').where('id', '=', id).where('health', '!=', health);
      await changed.set({ health, health_since: Date.now() }).execute();
    },
    async markRead(userId, id, version) {
      const clip = db.updateTable('clips').where('user_id', '=', userId).where('id', '=', id);
      await clip.where('read_version', '<', version).set({ read_version: version }).execute();
    },
    async dueHosts(now, limit) {
      const rows = await db
        .selectFrom('clips')
        .select('host')
        .where('due_at', '<=', now)
        .groupBy('host')
        .orderBy(({ fn }) => fn.min('due_at'))
        .limit(limit)
        .execute();
      return rows.flatMap(({ host }) => host ?? []);
    },
    dueOn(host, now, limit) {
      const due = db.selectFrom('clips').selectAll().where('host', '=', host).where('due_at', '<=', now);
      return due.orderBy('due_at').limit(limit).execute();
    },
    async postpone(host, until) {
      const sooner = db.updateTable('clips').where('host', '=', host).where('due_at', '<', until);
      await sooner.set({ due_at: until }).execute();
    },
  };
}
