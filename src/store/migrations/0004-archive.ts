import type { ColumnDefinitionBuilder } from 'kysely';
import type { MigrationStep } from '../migrate.js';

const required = (column: ColumnDefinitionBuilder): ColumnDefinitionBuilder => column.notNull();
const partOf =
  (parent: string) =>
  (column: ColumnDefinitionBuilder): ColumnDefinitionBuilder =>
    column.notNull().references(parent).onDelete('cascade');

export const up: MigrationStep = async (db, dialect) => {
  await db.schema
    .createTable('clip_versions')
    .addColumn('clip_id', 'text', partOf('clips.id'))
    .addColumn('version', 'integer', required)
    .addColumn('at', 'bigint', required)
    .addColumn('size', 'bigint', required)
    .addColumn('words', 'text', required)
    .addColumn('content', 'text', required)
    .addColumn('capture', 'text', required)
    .addPrimaryKeyConstraint('clip_versions_key', ['clip_id', 'version'])
    .execute();
  await db.schema.createIndex('clip_versions_by_age').on('clip_versions').column('at').execute();

  await db.schema
    .createTable('clip_assets')
    .addColumn('user_id', 'text', partOf('users.id'))
    .addColumn('hash', 'text', required)
    .addColumn('type', 'text', required)
    .addColumn('size', 'bigint', required)
    .addColumn('bytes', dialect === 'sqlite' ? 'blob' : 'bytea', required)
    .addPrimaryKeyConstraint('clip_assets_key', ['user_id', 'hash'])
    .execute();

  await db.schema
    .createTable('clip_version_assets')
    .addColumn('clip_id', 'text', required)
    .addColumn('version', 'integer', required)
    .addColumn('hash', 'text', required)
    .addPrimaryKeyConstraint('clip_version_assets_key', ['clip_id', 'version', 'hash'])
    .addForeignKeyConstraint(
      'clip_version_assets_version',
      ['clip_id', 'version'],
      'clip_versions',
      ['clip_id', 'version'],
      (key) => key.onDelete('cascade'),
    )
    .execute();
  await db.schema
    .createIndex('clip_version_assets_by_hash')
    .on('clip_version_assets')
    .column('hash')
    .execute();

  await db.schema
    .createTable('clip_webhooks')
    .addColumn('clip_id', 'text', partOf('clips.id'))
    .addColumn('turn', 'bigint', required)
    .addColumn('event', 'text', required)
    .addColumn('body', 'text', required)
    .addColumn('attempts', 'integer', required)
    .addColumn('due_at', 'bigint', required)
    .addPrimaryKeyConstraint('clip_webhooks_key', ['clip_id', 'turn', 'event'])
    .execute();
};
