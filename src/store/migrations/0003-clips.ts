import type { ColumnDefinitionBuilder } from 'kysely';
import type { MigrationStep } from '../migrate.js';

const required = (column: ColumnDefinitionBuilder): ColumnDefinitionBuilder => column.notNull();

export const up: MigrationStep = async (db) => {
  await db.schema
    .createTable('clip_owners')
    .addColumn('user_id', 'text', (column) =>
      column.notNull().primaryKey().references('users.id').onDelete('cascade'),
    )
    .addColumn('edits', 'bigint', required)
    .addColumn('feed_token', 'text', (column) => column.notNull().unique())
    .execute();

  await db.schema
    .createTable('clips')
    .addColumn('id', 'text', (column) => column.notNull().primaryKey())
    .addColumn('user_id', 'text', (column) => column.notNull().references('users.id').onDelete('cascade'))
    .addColumn('name', 'text', required)
    .addColumn('folded_name', 'text', required)
    .addColumn('position', 'integer', required)
    .addColumn('spec', 'text', required)
    .addColumn('options', 'text', required)
    .addColumn('host', 'text')
    .addColumn('feed_token', 'text', (column) => column.notNull().unique())
    .addColumn('created_at', 'bigint', required)
    .addColumn('health', 'text', required)
    .addColumn('health_since', 'bigint', required)
    .addColumn('lost_at', 'bigint')
    .addColumn('error', 'text')
    .addColumn('failures', 'integer', required)
    .addColumn('turn', 'bigint', required)
    .addColumn('checked_at', 'bigint')
    .addColumn('due_at', 'bigint')
    .addColumn('latest_version', 'integer', required)
    .addColumn('changed_at', 'bigint')
    .addColumn('read_version', 'integer', required)
    .addColumn('read_hash', 'text')
    .addColumn('bytes_in', 'bigint', required)
    .addColumn('bytes_out', 'bigint', required)
    .addUniqueConstraint('clips_by_name', ['user_id', 'folded_name'])
    .execute();
  await db.schema.createIndex('clips_by_due_time').on('clips').column('due_at').execute();
  await db.schema.createIndex('clips_by_host').on('clips').columns(['host', 'due_at']).execute();
};
