import { dirname, join } from 'node:path';
import t from 'tap';
import { parse } from 'yaml';
import { needsChromium } from '../support/chromium.js';
import { startServer, subpage } from '../support/cli.js';
import { ask } from '../support/device.js';
import { startOrigin } from '../support/origin.js';
import { DRAWN_PAGE, marketPage, STYLE } from '../support/picking.js';
import { tempFolder } from '../support/temp.js';

async function defined(args, input) {
  const { code, stdout, stderr } = await subpage(['define', ...args], { input });
  if (code !== 0) throw new Error(stderr);
  const [rule] = parse(stdout).rules;
  return {
    rule,
    text: rule.regions[0].expression.text,
    file: join(tempFolder({ 'r.yaml': stdout }), 'r.yaml'),
  };
}

t.test(
  'a saved file is laid out with its style sheet, and the rule follows a change',
  needsChromium,
  async (t) => {
    const head = '<link rel="stylesheet" href="files/site.css">';
    const folder = tempFolder({
      'page.html': marketPage({ head, tide: 'café time' }),
      'later.html': marketPage({ head, tide: '06:03' }),
      'files/site.css': STYLE,
    });
    const { rule, text, file } = await defined([join(folder, 'page.html'), '--rect', '10,212,380,115']);
    t.equal(text, 'Tides today High water at café time');
    t.match(rule, { window: { width: 1280, height: 800 }, rect: { x: 10, y: 212 }, render: undefined });
    const { stdout } = await subpage(['extract', file, join(folder, 'later.html'), '--format', 'text']);
    t.match(stdout, /^Tides today\s+High water at 06:03\s*$/);
  },
);

t.test('standard input, where scripts draw the region', needsChromium, async (t) => {
  const { rule, text } = await defined(['-', '--rect', '20,100,300,100'], DRAWN_PAGE);
  t.same([text, rule.render], ['Wind now South-west, 14 knots', true]);
});

t.test("a rectangle in another origin's frame gives a rule on the frame's URL", needsChromium, async (t) => {
  const inner = await startOrigin(t, { '/market': marketPage() });
  const outer = await startOrigin(t, {
    '/': `<iframe src="${inner.url}/market" style="position:absolute;left:100px;top:100px;width:900px;height:600px;border:0"></iframe>`,
  });
  const { rule, text, file } = await defined([outer.url, '--rect', '120,320,360,100']);
  t.same([rule.match, text], [`${inner.url}/market`, 'Tides today High water at 05:12']);
  const proxy = await startServer(t, ['--rules', dirname(file), '--allow-private']);
  t.match((await ask(proxy.port, rule.match)).text, /^(?!.*Top stories).*High water at 05:12/s);
});

t.test('an empty rectangle, and a missing Chromium, each get a sentence', needsChromium, async (t) => {
  const input = marketPage();
  const empty = await subpage(['define', '-', '--rect', '5000,5000,100,100'], { input });
  t.match(empty, { code: 1, stdout: /^$/, stderr: /shows nothing inside that rectangle/ });
  const missing = await subpage(['define', '-', '--rect', '0,0,9,9'], {
    input,
    env: { SUBPAGE_BROWSER_PATH: '/none' },
  });
  t.match(missing, { code: 2, stderr: /apt install chromium/ });
});
