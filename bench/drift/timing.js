/** What finding a region costs, in CPU time, beside building the tag list of the same page. */
import { parsePage } from '../../dist/html/parse.js';
import { findRegions } from '../../dist/matcher/find.js';
import { defineRule } from '../../dist/rules/define.js';

const ROUNDS = 5;
const PAGES_A_ROUND = 3;
const MEGABYTES = [1.25, 2.5, 5, 10];

const parse = (html) => parsePage(Buffer.isBuffer(html) ? html : Buffer.from(html), { charset: 'utf-8' });
const regionsOf = (page, selector) => defineRule(page, { selector }, { url: 'https://example.com/' }).regions;
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

function cpuMilliseconds(run) {
  const before = process.cpuUsage();
  run();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000;
}

/** Each page is parsed afresh, so that finding pays for every text and attribute that it reads. */
function measure(jobs, options, repeats) {
  const rounds = Array.from({ length: ROUNDS + 1 }, () => {
    const round = { build: 0, find: 0 };
    for (const { bytes, regions } of Array(repeats).fill(jobs).flat()) {
      let page;
      round.build += cpuMilliseconds(() => (page = parse(bytes)));
      round.find += cpuMilliseconds(() => findRegions(page, regions, options));
    }
    return round;
  }).slice(1);
  return ['build', 'find'].map((name) => median(rounds.map((round) => round[name])) / jobs.length / repeats);
}

function report(label, [build, find]) {
  const cells = [build.toFixed(1), find.toFixed(1), (find / build).toFixed(2)];
  console.log(label.padEnd(40) + cells.map((cell) => cell.padStart(12)).join(''));
}

/** The same markup, with a letter added to every text. */
const reworded = (html) => html.replace(/(>\s*[^<>\s][^<>]*)(?=<\/(?!script|style))/g, '$1x');
/** Every class renamed and every index shifted, so that only the search can answer. */
const redesigned = (html) =>
  reworded(html)
    .replace(/ class="/g, ' class="new-')
    .replace(/<(\/?)(?:p|h[1-6]|li)\b/g, '<$1div')
    .replace(/<body[^>]*>/, '$&<p>New</p>');

function grown(html, megabytes) {
  const body = /<body[^>]*>(.*)<\/body>/s.exec(html)?.[1] ?? html;
  const copies = Math.ceil((megabytes * 1e6) / body.length);
  return Buffer.from(html + body.repeat(copies)).subarray(0, megabytes * 1e6);
}

export function printTimes(sites) {
  const samples = sites.map(({ snapshots: [{ bytes, page }], regions: [{ selector }] }) => ({
    html: bytes.toString(),
    regions: regionsOf(page, selector),
  }));
  const jobs = (change) =>
    samples.map(({ html, regions }) => ({ bytes: Buffer.from(change(html)), regions }));
  console.log(
    'CPU time a page'.padEnd(40) +
      ['build ms', 'find ms', 'find/build'].map((cell) => cell.padStart(12)).join(''),
  );
  report('unchanged page', measure(jobs(String), {}, PAGES_A_ROUND));
  report('unchanged layout, new text', measure(jobs(reworded), { learn: false }, PAGES_A_ROUND));
  report('  and learning from it', measure(jobs(reworded), {}, PAGES_A_ROUND));
  report('full search', measure(jobs(redesigned), { learn: false }, PAGES_A_ROUND));
  report('  and learning from it', measure(jobs(redesigned), {}, PAGES_A_ROUND));
  const { html, regions } = samples.toSorted((a, b) => a.html.length - b.html.length).at(-1);
  for (const megabytes of MEGABYTES) {
    const job = { bytes: grown(redesigned(html), megabytes), regions };
    report(`full search, ${megabytes} MB`, measure([job], { learn: false }, 1));
  }
}
