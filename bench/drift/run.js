/** Regions followed through real page histories. Usage: npm run bench:drift -- FOLDER [--failures] [--replays] */
import { existsSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { readSites } from './cases.js';
import { bySelector, bySubpage } from './methods.js';
import { REPLAYS } from './replays.js';
import { answersFor, tally } from './score.js';
import { printTimes } from './timing.js';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { failures: { type: 'boolean' }, replays: { type: 'boolean' } },
});
const [folder] = positionals;
const sites = folder && existsSync(folder) ? [...readSites(folder)] : [];
if (sites.length === 0) {
  console.error('Name a folder of page histories: npm run bench:drift -- FOLDER [--failures] [--replays]');
  process.exit(2);
}

const METHODS = {
  'auto, learning': bySubpage({ learn: true }),
  auto: bySubpage({ learn: false }),
  exact: bySubpage({ method: 'exact' }),
  'CSS selector': bySelector,
};

function printRow(label, cells) {
  console.log(label.padEnd(16) + cells.map((cell) => cell.padStart(23)).join(''));
}

const spread = (cells) => cells.map((cell) => String(cell).padStart(7)).join('');
const verdictsOf = (answers) => answers.map(({ verdict }) => verdict);
const counts = (answers) => spread(Object.values(tally(verdictsOf(answers))));
const shares = (answers) =>
  spread(
    Object.values(tally(verdictsOf(answers))).map(
      (count) => `${((100 * count) / answers.length).toFixed(1)}%`,
    ),
  );
const answersOf = (replay, method) => sites.map((site) => [...answersFor(site, replay, method)]);

const columns = Object.values(METHODS).map((method) => answersOf(REPLAYS['in order'], method));
printRow('', Object.keys(METHODS));
printRow(
  'site',
  columns.map(() => spread(['right', 'wrong', 'missed'])),
);
for (const [at, { site }] of sites.entries())
  printRow(
    site,
    columns.map((column) => counts(column[at])),
  );
printRow(
  'total',
  columns.map((column) => counts(column.flat())),
);
printRow(
  `of ${columns[0].flat().length}`,
  columns.map((column) => shares(column.flat())),
);

console.log();
printTimes(sites);

if (values.replays) {
  console.log();
  for (const [name, replay] of Object.entries(REPLAYS).slice(1)) {
    const both = [METHODS['auto, learning'], METHODS.auto].map((method) => answersOf(replay, method).flat());
    printRow(name, [...both.map(shares), `of ${both[0].length}`]);
  }
}

if (values.failures) {
  const start = (text) => (text === null ? 'nothing' : JSON.stringify(text.slice(0, 80)));
  for (const { verdict, site, region, at, text, expected } of columns[0].flat()) {
    if (verdict !== 'right')
      console.log(`\n${verdict}: ${site} ${region} ${at}\n  got  ${start(text)}\n  want ${start(expected)}`);
  }
}
