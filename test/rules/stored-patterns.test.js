/** Whatever a hand or a bad merge does to a stored expression, it is refused by name or it runs. */
import fc from 'fast-check';
import t from 'tap';
import { parse, stringify } from 'yaml';
import { marketsPage } from '../../dist/cli/demo/pages.js';
import { define, extract } from '../../dist/index.js';
import { occurrencesOf, spellPattern } from '../../dist/matcher/exact/pattern.js';

const RUNS = { seed: 7, numRuns: 250 };
const pages = [marketsPage(0, 0), marketsPage(1, 1), marketsPage(2, 2), ''];
const ruleFile = define(pages[0], { selector: '#quotes', url: 'https://example.com/' });

const word = fc.constantFrom(
  ...'TXT TXT+ <td> </td> <tr> < | " # . / of … …0:0… …999999999:zzzzzzz… __proto__ 1'.split(' '),
);
const junk = fc.oneof(
  fc.array(word, { maxLength: 40 }).map((words) => words.join(' ')),
  fc.string({ unit: 'binary' }),
  fc.constantFrom(0, 1, -1, 0.5, 40, 2 ** 31, Number.MAX_SAFE_INTEGER, null, true, [], {}, undefined),
);

/** Every place in a value, as its holder and key. */
function placesIn(holder) {
  return Object.entries(holder).flatMap(([key, value]) => [
    [holder, key],
    ...(value && typeof value === 'object' ? placesIn(value) : []),
  ]);
}

function damaged(value, edits) {
  const places = placesIn(value);
  for (const [at, replacement] of edits) {
    const [holder, key] = places[at % places.length];
    holder[key] = replacement;
  }
  return value;
}

const edits = fc.array(fc.tuple(fc.nat(), junk), { minLength: 1, maxLength: 2 });

t.test('a damaged expression is refused with its line, or gives an answer', async (t) => {
  const outcomes = new Set();
  const run = (edits, page, method) => {
    const file = parse(ruleFile);
    damaged(file.rules[0].regions[0].expression, edits);
    try {
      outcomes.add(extract(stringify(file), page, { method }).status);
    } catch (error) {
      if (!/^rule file:\d+:\d+ /.test(error.message)) throw error;
      outcomes.add('refused');
    }
  };
  fc.assert(fc.property(edits, fc.constantFrom(...pages), fc.constantFrom('auto', 'exact'), run), RUNS);
  t.same([...outcomes].sort(), ['found', 'not-found', 'refused']);
});

t.test('damaged memory never stops the page that was picked from being found', async (t) => {
  const { memory } = extract(ruleFile, pages[1]);
  const statuses = new Set();
  const run = (edits) => {
    const options = { memory: JSON.stringify(damaged(JSON.parse(memory), edits)) };
    statuses.add(extract(ruleFile, pages[0], options).status);
  };
  fc.assert(fc.property(edits, run), RUNS);
  t.same([...statuses], ['found']);
});

t.test('a spelled pattern is found wherever a plain search finds its items', async (t) => {
  const unit = fc.array(fc.constantFrom('TXT', '<p>', '</p>'), { minLength: 1, maxLength: 5 });
  const run = (first, second, start, length) => {
    const items = [first, second, first].flatMap((part) => Array(12).fill(part).flat());
    const wanted = items.slice(start, start + length);
    const expected = [...items.keys()].filter((at) => wanted.every((item, n) => items[at + n] === item));
    return String(occurrencesOf(items, spellPattern(wanted))) === String(expected);
  };
  const property = fc.property(unit, unit, fc.nat(30), fc.integer({ min: 1, max: 60 }), run);
  t.doesNotThrow(() => fc.assert(property, RUNS));
});
