/** Classifies as many made-up links as the argument says, and prints what that took as JSON. */
import { classify } from '../../dist/links/classify.js';

const count = Number(process.argv[2]);
/** As in the published study, which had 233,319 links on 21,913 pages. */
const pages = Math.round((count * 21_913) / 233_319);
const MENU = 10;
const RUNS = 5;

let seed = 1;
function random(below) {
  seed = (seed * 48_271) % 2_147_483_647;
  return seed % below;
}

/** Four links in ten are a menu's. The rest lead anywhere in the site, and one in five of those has a label of its own. */
const urls = Array.from(
  { length: pages },
  (_, page) => `https://example.org/section-${page % 50}/page-${page}.html`,
);
const titles = Array.from({ length: pages }, (_, page) => `The title of page ${page}`);
const links = Array.from({ length: count }, (_, index) => {
  const inMenu = random(10) < 4;
  const to = random(inMenu ? MENU : pages);
  const anchor = inMenu || random(5) > 0 ? titles[to] : `see note ${random(pages)}`;
  return { source: urls[Math.floor((index * pages) / count)], anchor, destination: urls[to] };
});

const times = Array.from({ length: RUNS }, () => {
  const before = process.cpuUsage();
  classify(links);
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1e6;
});
const [first] = times;
const median = times.sort((a, b) => a - b)[Math.floor(RUNS / 2)];
console.log(JSON.stringify({ first, median, peakMiB: process.resourceUsage().maxRSS / 1024 }));
