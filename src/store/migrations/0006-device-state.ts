import type { MigrationStep } from '../migrate.js';

export const up: MigrationStep = async (db, dialect) => {
  await db.schema
    .createTable('jar_cookies')
    .addColumn('jar', 'text', (column) => column.notNull())
    .addColumn('site', 'text', (column) => column.notNull())
    .addColumn('key', 'text', (column) => column.notNull())
    .addColumn('cookie', 'text', (column) => column.notNull())
    .addColumn('user_id', 'text', (column) => column.references('users.id').onDelete('cascade'))
    .addColumn('expires_at', 'bigint', (column) => column.notNull())
    .addPrimaryKeyConstraint('jar_cookies_key', ['jar', 'site', 'key'])
    .execute();
  await db.schema
    .createTable('page_parts')
    .addColumn('token', 'text', (column) => column.notNull())
    .addColumn('number', 'integer', (column) => column.notNull())
    .addColumn('reader', 'text', (column) => column.notNull())
    .addColumn('content_type', 'text', (column) => column.notNull())
    .addColumn('body', dialect === 'sqlite' ? 'blob' : 'bytea', (column) => column.notNull())
    .addColumn('expires_at', 'bigint', (column) => column.notNull())
    .addPrimaryKeyConstraint('page_parts_key', ['token', 'number'])
    .execute();
  for (const table of ['jar_cookies', 'page_parts']) {
    await db.schema.createIndex(`${table}_expiry`).on(table).column('expires_at').execute();
  }
};
