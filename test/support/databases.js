import { randomBytes } from 'node:crypto';
import pg from 'pg';
import { openStore } from '../../dist/store/store.js';
import { tempFolder } from './temp.js';

const SERVER = process.env.SUBPAGE_TEST_POSTGRES;

/** tap options that skip a test, by name, where there is no PostgreSQL. */
export const needsPostgres = { skip: SERVER ? false : 'SUBPAGE_TEST_POSTGRES is not set' };

async function onServer(statement) {
  const client = new pg.Client(SERVER);
  await client.connect();
  await client.query(statement).finally(() => client.end());
}

/** The URL of a new, empty database, which is dropped when `t` ends. */
export async function emptyPostgres(t) {
  const name = `test_${randomBytes(6).toString('hex')}`;
  await onServer(`create database ${name}`);
  t.teardown(() => onServer(`drop database ${name} with (force)`));
  return new URL(`/${name}`, SERVER).href;
}

/** Runs `body(t, store, location)` once on SQLite and once on PostgreSQL. */
export function onEachStore(t, name, body) {
  const run = (locate) => async (t) => {
    const location = await locate(t);
    const store = await openStore(location);
    await body(t, store, location).finally(() => store.close());
  };
  t.test(
    `${name} (SQLite)`,
    run(() => ({ data: tempFolder() })),
  );
  t.test(
    `${name} (PostgreSQL)`,
    needsPostgres,
    run(async (t) => ({ database: await emptyPostgres(t) })),
  );
}
