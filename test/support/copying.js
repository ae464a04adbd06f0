/** Selects parts of pages in Chromium and copies them, as a person who defines a region does. */
import { parsePage } from '../../dist/html/parse.js';
import { findPasted } from '../../dist/matcher/paste/find-pasted.js';

/** Runs in the page. Selects a run of rows, items or paragraphs, and says which text nodes it runs between. */
function selectSome(turn) {
  let state = turn * 7919 + 1;
  const random = (count) => {
    state = (state * 48271) % 2147483647;
    return state % count;
  };
  const walker = document.createTreeWalker(document, NodeFilter.SHOW_TEXT);
  const texts = [];
  while (walker.nextNode()) texts.push(walker.currentNode);
  const selection = getSelection();
  const isCopied = (node) => {
    if (!/[\p{L}\p{N}]/u.test(node.data)) return false;
    if (!node.parentElement.checkVisibility({ visibilityProperty: true })) return false;
    selection.setBaseAndExtent(node, 0, node, node.length);
    return selection.toString().trim() !== '';
  };
  const blocks = [...document.querySelectorAll(['tr', 'li', 'p', 'h2, h3, dt, pre, form'][turn % 4])].filter(
    (block) => block.checkVisibility() && block.textContent.trim().length > 8,
  );
  if (blocks.length === 0) return undefined;
  const run = [blocks[random(blocks.length)]];
  for (let more = random(6); more > 0 && run.at(-1).nextElementSibling; more--)
    run.push(run.at(-1).nextElementSibling);
  const inside = texts.filter((node) => run.some((block) => block.contains(node)));
  const [first, last] = [inside.find(isCopied), inside.findLast(isCopied)];
  if (!first) return undefined;
  // One selection in three starts and ends in the middle of a word.
  const margin = (node) => (turn % 3 === 0 && node.data.trim().length > 30 ? 7 : 0);
  const from = first.data.search(/\S/) + margin(first);
  selection.setBaseAndExtent(first, from, last, last.data.trimEnd().length - margin(last));
  return { first: texts.indexOf(first), last: texts.indexOf(last), selected: selection.toString() };
}

function textNodesOf(page) {
  const nodes = [];
  for (let at = 0; at < page.length; at++) {
    if (page.kind(at) === 'text') nodes.push(at);
    else if (page.name(at) === 'template') at = page.end(at);
  }
  return nodes;
}

/** A tab that may read the clipboard. The pages' own scripts must be barred by their server. */
export async function openCopyingTab(browser) {
  const context = await browser.newContext({ permissions: ['clipboard-read', 'clipboard-write'] });
  return context.newPage();
}

/** For each selection, as the script sees it and as the clipboard holds it: was it found where it was made? */
export async function copyAndFind(tab, { url, bytes, selections }) {
  await tab.goto(url);
  const page = parsePage(bytes, { charset: 'utf-8' });
  const nodes = textNodesOf(page);
  const outcomes = [];
  for (let turn = 0; turn < selections; turn++) {
    const made = await tab.evaluate(selectSome, turn);
    if (!made) continue;
    await tab.keyboard.press('Control+C');
    const copied = await tab.evaluate(() => navigator.clipboard.readText());
    const expected = { start: nodes[made.first], end: nodes[made.last] };
    for (const text of [made.selected, copied]) {
      const ranges = findPasted(page, text);
      const isRight = ranges.some(({ start, end }) => start === expected.start && end === expected.end);
      outcomes.push({ url, text, expected, ranges, isRight });
    }
  }
  return outcomes;
}
