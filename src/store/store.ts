/**
 * The database: SQLite in the data folder, or PostgreSQL. One set of queries serves both, so tables keep
 * to what both have: text keys, `bigint` milliseconds for times, 0 and 1 for flags, JSON as text.
 */
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { type Dialect, Kysely, PostgresDialect, SqliteDialect } from 'kysely';
import { migrate } from './migrate.js';

export type DialectName = 'sqlite' | 'postgres';

export interface Store {
  readonly dialect: DialectName;
  /** The query builder, typed with the tables that the caller declares. For `src/store` alone. */
  tables<Tables>(): Kysely<Tables>;
  close(): Promise<void>;
}

/** A PostgreSQL URL wins over a data folder. With neither, the store lives in memory. */
export interface StoreLocation {
  readonly data?: string | undefined;
  readonly database?: string | undefined;
}

async function sqlite(folder: string | undefined): Promise<Dialect> {
  const { default: Database } = await import('better-sqlite3');
  if (folder !== undefined) mkdirSync(folder, { recursive: true, mode: 0o700 });
  const database = new Database(folder === undefined ? ':memory:' : join(folder, 'subpage.db'));
  database.pragma('journal_mode = WAL');
  database.pragma('foreign_keys = ON');
  return new SqliteDialect({ database });
}

async function postgres(connectionString: string): Promise<Dialect> {
  const { default: pg } = await import('pg');
  const types = new pg.TypeOverrides();
  types.setTypeParser(pg.types.builtins.INT8, Number);
  types.setTypeParser(pg.types.builtins.NUMERIC, Number);
  const pool = new pg.Pool({ connectionString, types, connectionTimeoutMillis: 5000 });
  // The pool drops an idle connection that breaks, and the next query opens a new one.
  pool.on('error', () => {});
  return new PostgresDialect({ pool });
}

export async function openStore({ data, database }: StoreLocation): Promise<Store> {
  const dialect = database === undefined ? 'sqlite' : 'postgres';
  const db = new Kysely<unknown>({
    dialect: database === undefined ? await sqlite(data) : await postgres(database),
  });
  await migrate(db, dialect);
  return { dialect, tables: <Tables>() => db as Kysely<Tables>, close: () => db.destroy() };
}
