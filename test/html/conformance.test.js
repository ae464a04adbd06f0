import assert from 'node:assert';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import t from 'tap';
import { parseHtml, parsePage } from '../../dist/html/parse.js';
import { DATA, needsData, readPages } from '../support/outside.js';
import { chunkSizes, disagreement, tagSoup } from '../support/parse5-oracle.js';

/** A longer search: SUBPAGE_FUZZ_RUNS=1000000 SUBPAGE_FUZZ_SEED=2 node test/html/conformance.test.js */
const numRuns = Number(process.env.SUBPAGE_FUZZ_RUNS ?? 4000);
const seed = Number(process.env.SUBPAGE_FUZZ_SEED ?? 1);
t.setTimeout(Math.max(120_000, 10 * numRuns));

const SAX_WASM_TRAPS = {
  'raw text': ['script', 'style', 'title', 'textarea'].map(
    (name) => `<${name}>if(a<b)x="</div>"</${name}><p>`,
  ),
  'void and implied end tags': ['<br>a', '<li>a<li>b'],
  'stray and odd end tags': ['a</span>b<i>', '<DIV></div>a', '<div></div\n>a'],
  'white space between tags': ['<b>a</b>\n<b>'],
  'markup that it swallows': ['<a b={x><i>c', '<![if !IE]><i>c', '<!--><i>c', '<!-- a --!><i>c'],
  'invalid UTF-8': [Buffer.from('caf\xE9<i a="\xE9">b</i><u c="\xF0"d="e">', 'latin1')],
  'odd start tags': ['<>', 'a<<b>', '<input disabled/>', '<a href=x/>b'],
  'a tag split across writes': ['<div class=abc id="x">'],
};

for (const [trap, inputs] of Object.entries(SAX_WASM_TRAPS)) {
  t.test(`reads ${trap} as parse5 does, wherever the bytes are split`, async (t) => {
    const faults = inputs.flatMap((input) => {
      const bytes = Buffer.from(input);
      return [...bytes.keys()].flatMap((split) => disagreement(bytes, { sizes: [split + 1, 999] }) ?? []);
    });
    t.same(faults, []);
  });
}

t.test('loses no tag in one write of over 1 MiB', async (t) => {
  const page = parseHtml('<p class="row">some words</p>'.repeat(40_000));
  t.same([page.named('p').length, page.startTags, page.rescanned], [40_000, 40_000, 0]);
});

t.test('reads 40,000 void tags and stray end tags', async (t) => {
  t.equal(parseHtml('<br></xy>'.repeat(40_000)).named('br').length, 40_000);
});

t.test('a tag list stays true after other pages are parsed, or refused', async (t) => {
  const first = parseHtml('<a href="first">one</a>');
  parseHtml('<b id="second">two</b>');
  for (let round = 0; round < 200; round++)
    assert.throws(() => parseHtml('<i x="y">'.repeat(1100)), /nesting/);
  t.equal(first.attribute(first.named('a')[0], 'href'), 'first');
  t.equal(parseHtml('<u id="third">').rescanned, 0);
});

t.test('agrees with parse5 on generated tag soup', async (t) => {
  const agrees = fc.property(tagSoup, chunkSizes, fc.boolean(), (bytes, sizes, scripting) => {
    const fault = disagreement(bytes, { scripting }) ?? disagreement(bytes, { sizes, scripting });
    if (fault) throw new Error(`${JSON.stringify(bytes.toString('latin1'))}: ${fault}`);
  });
  t.doesNotThrow(() => fc.assert(agrees, { seed, numRuns, includeErrorInReport: true }));
});

t.test('agrees with parse5 on real pages, whole and in random chunks', needsData('pages'), async (t) => {
  const pages = readPages();
  const sizes = fc.sample(fc.array(fc.integer({ min: 1, max: 5000 }), { minLength: 5 }), {
    seed,
    numRuns: pages.length,
  });
  const faults = pages.flatMap(({ name, bytes }, index) => {
    const fault = disagreement(bytes) ?? disagreement(bytes, { sizes: sizes[index] });
    return fault ? `${name}: ${fault}` : [];
  });
  t.same(faults, []);
  const lists = pages.map(({ bytes }) => parsePage(bytes, { defaultCharset: 'utf-8' }));
  const total = (count) => lists.reduce((sum, page) => sum + page[count], 0);
  t.ok(total('rescanned') < 0.05 * total('startTags'), 'sax-wasm reads at least 95% of start tags');
});

t.test('agrees with parse5 on every whole document of html5lib', needsData('html5lib'), async (t) => {
  const folder = join(DATA, 'html5lib');
  const documents = readdirSync(folder)
    .filter((file) => file.endsWith('.dat'))
    .flatMap((file) =>
      readFileSync(join(folder, file), 'utf8')
        .split(/^#data\n/m)
        .slice(1),
    )
    .filter((test) => !test.includes('\n#document-fragment\n'))
    .map((test) => test.slice(0, Math.max(0, test.search(/^#errors$/m) - 1)));
  const sizes = fc.sample(chunkSizes, { seed, numRuns: documents.length });
  const faults = documents.flatMap((text, index) =>
    [{}, { scripting: false }, { sizes: [1] }, { sizes: sizes[index] }].flatMap((options) => {
      const fault = disagreement(Buffer.from(text), options);
      return fault ? `${text}: ${fault}` : [];
    }),
  );
  t.ok(documents.length > 1000);
  t.same(faults, []);
});
