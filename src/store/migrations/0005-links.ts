import type { ColumnDefinitionBuilder } from 'kysely';
import type { MigrationStep } from '../migrate.js';

const required = (column: ColumnDefinitionBuilder): ColumnDefinitionBuilder => column.notNull();
const partOf = (parent: string) => (column: ColumnDefinitionBuilder) =>
  column.notNull().references(parent).onDelete('cascade');

export const up: MigrationStep = async (db) => {
  await db.schema
    .createTable('link_sites')
    .addColumn('id', 'text', (column) => column.notNull().primaryKey())
    .addColumn('user_id', 'text', (column) => column.references('users.id').onDelete('cascade'))
    .addColumn('shelf', 'text', required)
    .addColumn('url', 'text', required)
    .addColumn('field', 'text')
    .addColumn('language', 'text')
    .addColumn('email', 'text')
    .addColumn('changed_by', 'text', required)
    .addColumn('changed_at', 'bigint', required)
    .addColumn('last_version', 'integer', required)
    .addUniqueConstraint('link_sites_by_url', ['shelf', 'url'])
    .execute();

  await db.schema
    .createTable('link_versions')
    .addColumn('id', 'text', (column) => column.notNull().primaryKey())
    .addColumn('site_id', 'text', partOf('link_sites.id'))
    .addColumn('number', 'integer', required)
    .addColumn('state', 'text', required)
    .addColumn('options', 'text', required)
    .addColumn('note', 'text', required)
    .addColumn('started_at', 'bigint', required)
    .addColumn('ended_at', 'bigint')
    .addColumn('totals', 'text')
    .addColumn('runner', 'text')
    .addUniqueConstraint('link_versions_by_number', ['site_id', 'number'])
    .execute();

  await db.schema
    .createTable('link_targets')
    .addColumn('version_id', 'text', partOf('link_versions.id'))
    .addColumn('position', 'integer', required)
    .addColumn('status', 'text', required)
    .addColumn('record', 'text', required)
    .addPrimaryKeyConstraint('link_targets_key', ['version_id', 'position'])
    .execute();
};
