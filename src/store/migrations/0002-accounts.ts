import type { ColumnDefinitionBuilder } from 'kysely';
import type { MigrationStep } from '../migrate.js';

const required = (column: ColumnDefinitionBuilder): ColumnDefinitionBuilder => column.notNull();
const key = (column: ColumnDefinitionBuilder): ColumnDefinitionBuilder => column.notNull().primaryKey();
const owner = (column: ColumnDefinitionBuilder): ColumnDefinitionBuilder =>
  column.notNull().references('users.id').onDelete('cascade');

export const up: MigrationStep = async (db) => {
  await db.schema
    .createTable('users')
    .addColumn('id', 'text', key)
    .addColumn('name', 'text', required)
    .addColumn('folded_name', 'text', (column) => column.notNull().unique())
    .addColumn('admin', 'integer', required)
    .addColumn('password_hash', 'text', required)
    .addColumn('profile', 'text')
    .addColumn('created_at', 'bigint', required)
    .execute();

  await db.schema
    .createTable('device_tokens')
    .addColumn('id', 'text', key)
    .addColumn('user_id', 'text', owner)
    .addColumn('name', 'text', required)
    .addColumn('hash', 'text', (column) => column.notNull().unique())
    .addColumn('profile', 'text')
    .addColumn('created_at', 'bigint', required)
    .addColumn('last_used_at', 'bigint')
    .execute();
  await db.schema.createIndex('device_tokens_by_user').on('device_tokens').column('user_id').execute();

  await db.schema
    .createTable('sign_ins')
    .addColumn('hash', 'text', key)
    .addColumn('user_id', 'text', owner)
    .addColumn('token_id', 'text', (column) => column.references('device_tokens.id').onDelete('cascade'))
    .addColumn('expires_at', 'bigint', required)
    .execute();
  await db.schema.createIndex('sign_ins_by_user').on('sign_ins').column('user_id').execute();

  await db.schema
    .createTable('sign_in_attempts')
    .addColumn('key', 'text', key)
    .addColumn('count', 'integer', required)
    .addColumn('resets_at', 'bigint', required)
    .execute();

  await db.schema
    .createTable('first_admin_links')
    .addColumn('hash', 'text', key)
    .addColumn('expires_at', 'bigint', required)
    .execute();
};
