import fc from 'fast-check';
import { parse } from 'parse5';
import t from 'tap';
import { faultsIn, fitted, PART_URL, profileOf, textIn } from '../support/fitting.js';
import { needsPrograms } from '../support/outside.js';

const TAGS = `p div h1 h3 pre ul ol li dl dt dd blockquote table tr td th caption b i u sup code q nav label
  button select option textarea noscript svg math style mtext foreignObject title xmp iframe`.split(/\s+/);
const PIECES = [
  ...TAGS.flatMap((tag) => [`<${tag}>`, `<${tag} name=n>`, `</${tag}>`]),
  ...[
    'WORD',
    'WORD',
    'WORD ',
    ' WORD ',
    '$(x) & <',
    '\x01\uFFFF',
    '日本語😀',
    'x'.repeat(2500),
    'a few words '.repeat(90),
  ],
  ...[
    '<br>',
    '<hr>',
    '<td colspan=3>',
    '<td rowspan=2>',
    '<li value=7>',
    '<h2 id=top>',
    '<h2 id="1 é">',
    '</a>',
  ],
  ...[
    '<a href=#top>',
    '<a href="/a?$b&c">',
    `<a href="/${'y'.repeat(3000)}">`,
    '<a href="javascript:run()">',
  ],
  ...['<img src=a.png alt="$ &quot;">', '<img src=x onerror=run()>', '<script>run()</script>', '<!--', '-->'],
  ...['<p title="</style><img src=x onerror=run()>">', '<form>', '<form method=post>', '<form>', '</form>'],
  ...['text', 'radio', 'checkbox', 'hidden', 'submit', 'file'].map(
    (type) => `<input type=${type} name=q value=$>`,
  ),
];

const pages = fc
  .sample(fc.array(fc.constantFrom(...PIECES), { minLength: 20, maxLength: 90, size: 'max' }), {
    seed: 5,
    numRuns: 250,
  })
  .map((pieces) => pieces.map((piece, index) => piece.replace('WORD', `w${index}w`)).join(''));

const TRAITS = [
  profileOf('pda', { pageSize: 1500 }),
  profileOf('wap2', { pageSize: 2048, charset: 'shift_jis' }),
  profileOf('wap1'),
];

for (const profile of TRAITS) {
  t.test(
    `tag soup becomes valid ${profile.markup}, in parts that fit`,
    needsPrograms('xmllint'),
    async (t) => {
      const all = {};
      const wordsIn = (parts) =>
        String(
          parts
            .map(({ text }) => textIn(text))
            .join('')
            .match(/w\d+w/g),
        );
      const wrong = pages.filter((html, number) => {
        const parts = fitted(html, profile, { partUrl: PART_URL });
        for (const [index, { text }] of parts.entries()) all[`${number}-${index}`] = text;
        const hasVariable = ({ text }) => /\$(?!\(v\w+\))/.test(text.replaceAll('$$', ''));
        return (
          parts.some(({ size }) => size > profile.pageSize) ||
          (profile.markup === 'wml' && parts.some(hasVariable)) ||
          (!/<(select|textarea|button|label)/.test(html) && wordsIn(parts) !== wordsIn(fitted(html, profile)))
        );
      });
      t.same(wrong.slice(0, 1), []);
      t.equal(faultsIn(all, profile.markup), '');
    },
  );
}

t.test('tag soup holds no script once it has been through the gateway', async (t) => {
  const runs = (node) =>
    node.nodeName === 'script' ||
    node.attrs?.some(({ name, value }) => name.startsWith('on') || value.startsWith('javascript:')) ||
    node.childNodes?.some(runs);
  const unsafe = pages.filter((html) =>
    runs(parse(fitted(html, 'original', { links: { gateway: '/go/' } })[0].text)),
  );
  t.same(unsafe, []);
});
