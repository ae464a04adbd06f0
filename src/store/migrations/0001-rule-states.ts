import type { MigrationStep } from '../migrate.js';

export const up: MigrationStep = async (db) => {
  await db.schema
    .createTable('rule_memories')
    .addColumn('rule_id', 'text', (column) => column.notNull())
    .addColumn('scope', 'text', (column) => column.notNull())
    .addColumn('revision', 'text', (column) => column.notNull())
    .addColumn('memory', 'text', (column) => column.notNull())
    .addPrimaryKeyConstraint('rule_memories_key', ['rule_id', 'scope'])
    .execute();
  await db.schema
    .createTable('rule_health')
    .addColumn('rule_id', 'text', (column) => column.primaryKey())
    .addColumn('revision', 'text', (column) => column.notNull())
    .addColumn('health', 'text', (column) => column.notNull())
    .addColumn('since', 'bigint', (column) => column.notNull())
    .execute();
  await db.schema
    .createTable('last_copies')
    .addColumn('rule_id', 'text', (column) => column.notNull())
    .addColumn('scope', 'text', (column) => column.notNull())
    .addColumn('page', 'text', (column) => column.notNull())
    .addColumn('revision', 'text', (column) => column.notNull())
    .addColumn('copy', 'text', (column) => column.notNull())
    .addColumn('seen_at', 'bigint', (column) => column.notNull())
    .addPrimaryKeyConstraint('last_copies_key', ['rule_id', 'scope', 'page'])
    .execute();
};
