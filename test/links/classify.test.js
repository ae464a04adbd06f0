import fc from 'fast-check';
import t from 'tap';
import { caseNumbers, classify } from '../../dist/links/classify.js';

const BITS = { source: 4, anchor: 2, destination: 1 };
const casesOf = (links) => [...classify(links)].map(caseNumbers);

/** The definition in docs/links.md, word for word. */
function byDefinition(links, link) {
  return [0, 1, 2, 3, 4, 5, 6, 7].filter((number) => {
    const same = Object.keys(BITS).filter((part) => number & BITS[part]);
    const remaining = Object.keys(BITS).filter((part) => !same.includes(part));
    const group = links.filter((other) => same.every((part) => other[part] === link[part]));
    const rivals = group.filter((other) => other !== link && remaining.some((p) => other[p] === link[p]));
    return rivals.length === 0 && (number === 0 || group.length >= 2);
  });
}

t.test('the classifier equals a brute-force reading of the definition', async (t) => {
  const sites = fc.integer({ min: 1, max: 12 }).chain((variety) => {
    const part = fc.nat(variety).map((n) => 'x'.repeat(n));
    return fc.array(fc.record({ source: part, anchor: part, destination: part }), { maxLength: 40 });
  });
  const met = new Set();
  const agrees = fc.property(sites, (links) => {
    const expected = links.map((link) => byDefinition(links, link));
    for (const number of expected.flat()) met.add(number);
    return JSON.stringify(casesOf(links)) === JSON.stringify(expected);
  });
  t.equal(fc.check(agrees, { seed: 8, numRuns: 2000 }).counterexample, null);
  t.equal(met.size, 8, 'every case came up');
});

t.test('a link may be in several cases', async (t) => {
  const links = ['a home /', 'b home /', 'a news /news', 'c lone /lone'].map((text) => {
    const [source, anchor, destination] = text.split(' ');
    return { source, anchor, destination };
  });
  t.strictSame(casesOf(links), [[3, 4], [3], [4], [0]]);
});
