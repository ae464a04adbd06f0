/** The two drivers, each loaded only when it is used, and set up for several processes at once. */
import { closeSync, openSync } from 'node:fs';
import { CompiledQuery, type Dialect, PostgresDialect, SqliteDialect } from 'kysely';

export type DialectName = 'sqlite' | 'postgres';

const WAIT_MS = 5000;

export async function sqliteDialect(file: string | undefined): Promise<Dialect> {
  const { default: Database } = await import('better-sqlite3');
  // It holds password hashes and cookies. SQLite gives its side files the same mode.
  if (file !== undefined) closeSync(openSync(file, 'a', 0o600));
  const database = new Database(file ?? ':memory:', { timeout: WAIT_MS });
  const dialect = new SqliteDialect({ database });
  const driver = dialect.createDriver();
  // A transaction that reads and then writes would fail at once, and not wait, if another process wrote between.
  driver.beginTransaction = async (connection) => {
    await connection.executeQuery(CompiledQuery.raw('begin immediate'));
  };
  // A full disk ends the transaction itself, and a failed rollback would then hide that cause.
  driver.rollbackTransaction = async (connection) => {
    if (database.inTransaction) await connection.executeQuery(CompiledQuery.raw('rollback'));
  };
  dialect.createDriver = () => driver;
  return dialect;
}

export async function postgresDialect(connectionString: string): Promise<Dialect> {
  const { default: pg } = await import('pg');
  const types = new pg.TypeOverrides();
  types.setTypeParser(pg.types.builtins.INT8, Number);
  types.setTypeParser(pg.types.builtins.NUMERIC, Number);
  const pool = new pg.Pool({ connectionString, types, connectionTimeoutMillis: WAIT_MS, keepAlive: true });
  // A broken connection fails its query, if it has one, and the next query opens a new connection.
  const ignore = (): void => {};
  pool.on('error', ignore).on('connect', (client) => client.on('error', ignore));
  return new PostgresDialect({ pool });
}
