import type { MigrationStep } from '../migrate.js';

export const up: MigrationStep = async (db) => {
  await db.schema
    .createTable('rule_states')
    .addColumn('rule_id', 'text', (column) => column.notNull())
    .addColumn('scope', 'text', (column) => column.notNull())
    .addColumn('revision', 'text', (column) => column.notNull())
    .addColumn('memory', 'text')
    .addColumn('health', 'text', (column) => column.notNull())
    .addColumn('health_since', 'bigint', (column) => column.notNull())
    .addPrimaryKeyConstraint('rule_states_key', ['rule_id', 'scope'])
    .execute();
};
