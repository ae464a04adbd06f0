import { readdirSync } from 'node:fs';
import { type Kysely, type Migration, Migrator } from 'kysely';
import type { DialectName } from './store.js';

/** What each file in `migrations/` exports as `up`. They run in the order of their names. */
export type MigrationStep = (db: Kysely<unknown>, dialect: DialectName) => Promise<void>;

const FOLDER = new URL('./migrations/', import.meta.url);

export async function migrate(db: Kysely<unknown>, dialect: DialectName): Promise<void> {
  const migrations: Record<string, Migration> = {};
  for (const file of readdirSync(FOLDER).filter((name) => name.endsWith('.js'))) {
    const { up } = (await import(new URL(file, FOLDER).href)) as { up: MigrationStep };
    migrations[file.slice(0, -'.js'.length)] = { up: (transaction) => up(transaction, dialect) };
  }
  const migrator = new Migrator({ db, provider: { getMigrations: async () => migrations } });
  const { error } = await migrator.migrateToLatest();
  if (error) throw error;
}
