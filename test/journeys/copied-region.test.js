/** The main job: text copied out of Chromium becomes a rule, and three real clients get that region alone. */
import { execFile } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import t from 'tap';
import { launchChromium } from '../support/chromium.js';
import { startServer, subpage } from '../support/cli.js';
import { openCopyingTab } from '../support/copying.js';
import { startOrigin } from '../support/origin.js';
import { needsData, needsPrograms, readPages } from '../support/outside.js';
import { tempFolder } from '../support/temp.js';

const SQLITE_DOC = '/usr/share/doc/sqlite3';
const run = promisify(execFile);

/** A page, the blocks to look among, and which run of them is copied: its first, and how many. */
const MANUAL = [
  ['chronology.html', '#chrontab tbody tr', 3, 4],
  ['lang_keywords.html', '.columns li', 10, 6],
  ['about.html', 'body > p', 1, 2],
  ['fileformat2.html', 'table tr', 4, 3],
  ['features.html', 'body > ul > li', 2, 3],
];
const WILD = [
  ['wikipedia-4', '.wikitable tr', 2, 3],
  ['google-sre-book-1', 'section > p + p', 0, 1],
  ['bbc-1', '.story-body__inner > p', 1, 3],
  ['wikipedia-2', 'ol.references > li', 4, 3],
  ['firefox-nightly-blog', '.entry-content > ul > li', 3, 2],
];

/** Runs in the page. Selects the blocks, and gives their text. */
function select([selector, first, count]) {
  const blocks = [...document.querySelectorAll(selector)].slice(first, first + count);
  getSelection().setBaseAndExtent(blocks[0], 0, blocks.at(-1), blocks.at(-1).childNodes.length);
  return blocks.map((block) => block.textContent).join(' ');
}

/** Runs in the page. Changes every number and a third of the words, and adds volatile tags inside and above. */
function edit([selector, first, count]) {
  const blocks = [...document.querySelectorAll(selector)].slice(first, first + count);
  let seen = 0;
  for (const block of blocks) {
    const walker = document.createTreeWalker(block, NodeFilter.SHOW_TEXT);
    let last;
    while (walker.nextNode()) {
      const node = walker.currentNode;
      node.data = node.data
        .replace(/\d/g, (digit) => (Number(digit) + 3) % 10)
        .replace(/\p{L}{3,}/gu, (word) => (seen++ % 3 ? word : [...word].reverse().join('')));
      if (/\w/.test(node.data)) last = node;
    }
    const bold = document.createElement('b');
    last.replaceWith(bold);
    bold.append(last);
  }
  document.body.insertAdjacentHTML('afterbegin', '<div><font>Sale <i>today</i></font><br><hr></div>');
  return {
    text: blocks.map((block) => block.textContent).join(' '),
    html: `<!DOCTYPE html>${document.documentElement.outerHTML}`,
  };
}

const lettersOf = (text) => text.replace(/[^A-Za-z]/g, '');

async function clientsOf(t, proxy) {
  const tab = await (await launchChromium(t, { proxy })).newPage();
  const textOf = (html) =>
    tab.evaluate((html) => new DOMParser().parseFromString(html, 'text/html').body.textContent, html);
  const env = { ...process.env, http_proxy: `${proxy}/`, no_proxy: '', NO_PROXY: '' };
  const lynxFlags = ['-dump', '-nolist', '-nonumbers', '-hiddenlinks=ignore', '-display_charset=utf-8'];
  return {
    curl: async (url) => textOf((await run('curl', ['-sSf', url], { env })).stdout),
    lynx: async (url) => (await run('lynx', [...lynxFlags, '-pseudo_inlines=off', url], { env })).stdout,
    Chromium: (url) => tab.goto(url).then(() => tab.textContent('body')),
  };
}

async function journey(t, picks, bytesOf) {
  const pages = new Map(picks.map(([name]) => [`/${name}`, bytesOf(name)]));
  const origin = await startOrigin(t, ({ url }, response) => {
    response.writeHead(pages.has(url) ? 200 : 404, {
      'content-type': 'text/html; charset=utf-8',
      'content-security-policy': "default-src 'none'; style-src 'unsafe-inline'",
    });
    response.end(pages.get(url));
  });
  const tab = await openCopyingTab(await launchChromium(t));
  const [ruleFiles, versions] = [{}, []];
  for (const [name, ...pick] of picks) {
    const url = `${origin.url}/${name}`;
    await tab.goto(url);
    const text = await tab.evaluate(select, pick);
    await tab.keyboard.press('Control+C');
    const copied = tempFolder({ 'copied.txt': await tab.evaluate(() => navigator.clipboard.readText()) });
    const flags = ['--text-file', join(copied, 'copied.txt'), '--name', name];
    const defined = await subpage(['define', url, ...flags]);
    t.equal(defined.code, 0, `${name} becomes a rule ${defined.stderr}`);
    ruleFiles[`${name}.yaml`] = defined.stdout;
    versions.push({ name, url, text, edited: await tab.evaluate(edit, pick) });
  }

  const server = await startServer(t, ['--rules', tempFolder(ruleFiles), '--allow-private']);
  const clients = Object.entries(await clientsOf(t, server.url));
  for (const { name, url, text, edited } of versions) {
    for (const [when, expected] of Object.entries({ 'as picked': text, edited: edited.text })) {
      for (const [client, read] of clients)
        t.equal(
          lettersOf(await read(url)),
          lettersOf(`${expected} Full page`),
          `${name}, ${when}: ${client}`,
        );
      pages.set(`/${name}`, edited.html);
    }
  }
}

const noClient = needsPrograms('chromium', 'lynx', 'curl').skip;
const noManual = !existsSync(join(SQLITE_DOC, 'chronology.html')) && 'sqlite3-doc is not installed';

t.test("regions of SQLite's manual", { skip: noClient || noManual }, (t) =>
  journey(t, MANUAL, (name) => readFileSync(join(SQLITE_DOC, name))),
);

t.test('regions of pages from the wild', { skip: noClient || needsData('pages').skip }, (t) => {
  const pages = readPages();
  return journey(t, WILD, (name) => pages.find((page) => page.name === name).bytes);
});
