import type { Store } from './store.js';

export interface DeviceTokenRow {
  id: string;
  user_id: string;
  name: string;
  hash: string;
  profile: string | null;
  created_at: number;
  last_used_at: number | null;
}

export interface DeviceTokenStore {
  add(row: DeviceTokenRow): Promise<void>;
  list(userId: string): Promise<DeviceTokenRow[]>;
  find(column: 'id' | 'hash', value: string): Promise<DeviceTokenRow | undefined>;
  update(id: string, changes: Partial<DeviceTokenRow>): Promise<void>;
  remove(id: string): Promise<void>;
}

export function createDeviceTokenStore(store: Store): DeviceTokenStore {
  const db = store.tables<{ device_tokens: DeviceTokenRow }>();
  const tokens = db.selectFrom('device_tokens').selectAll();
  return {
    async add(row) {
      await db.insertInto('device_tokens').values(row).execute();
    },
    list: (userId) => tokens.where('user_id', '=', userId).orderBy('created_at').orderBy('id').execute(),
    find: (column, value) => tokens.where(column, '=', value).executeTakeFirst(),
    async update(id, changes) {
      await db.updateTable('device_tokens').set(changes).where('id', '=', id).execute();
    },
    async remove(id) {
      await db.deleteFrom('device_tokens').where('id', '=', id).execute();
    },
  };
}
