/** Kills a refresh 50 times, and audits the archive after each. Usage: node bench/archive-kills.js [POSTGRES_URL] */
import { killRefreshes } from '../test/support/kills.js';
import { tempFolder } from '../test/support/temp.js';

const KILLS = 50;
const [database] = process.argv.slice(2);
const teardowns = [];
const location = database ? { database } : { data: tempFolder() };
const { faults, committed, versions } = await killRefreshes(
  { teardown: (step) => teardowns.push(step) },
  { location, kills: KILLS, seed: 1 },
);
for (const step of teardowns) await step();

console.log(`${KILLS} kills: ${KILLS - committed} before the commit, ${committed} after it`);
console.log(`${versions} versions of ${KILLS + 2} editions, ${faults.length} faults`);
for (const fault of faults) console.log(fault);
process.exitCode = faults.length > 0 ? 1 : 0;
