/** The orders in which a history is replayed. Each run defines on its first snapshot, and seeks in the rest. */
import { ancestorsOf, childrenOf, rangeOf } from '../../dist/html/tag-list.js';
import { textBufferOf, textOf } from '../../dist/html/text-buffer.js';

function pathTo(page, element) {
  const steps = [element, ...ancestorsOf(page, element)].slice(0, -1).map((at) => {
    const siblings = childrenOf(page, page.parent(at)).filter((each) => page.kind(each) === 'open');
    return `:nth-child(${siblings.indexOf(at) + 1})`;
  });
  return [':root', ...steps.reverse()].join(' > ');
}

/** The innermost element with just the label's text. */
function labelled(page, label) {
  const buffer = textBufferOf(page);
  const from = label ? buffer.text.indexOf(label) : -1;
  if (from < 0) return undefined;
  const { start, end } = buffer.toRange(from, from + label.length);
  const element = ancestorsOf(page, start).find((at) => page.end(at) >= end);
  return textOf(page, rangeOf(page, element)) === label ? { selector: pathTo(page, element) } : undefined;
}

function runOf(site, region, [first, ...order]) {
  if (order.length === 0) return [];
  const pointer =
    first === 0
      ? { selector: region.selector }
      : labelled(site.snapshots[first].page, region.expected[first]);
  return pointer ? [{ first, pointer, order }] : [];
}

const all = ({ snapshots }) => [...snapshots.keys()];
const lastSeen = ({ expected }) => expected.findLastIndex(Boolean);

export const REPLAYS = {
  'in order': (site, region) => runOf(site, region, all(site)),
  'defined by text': (site, region) => [
    { first: 0, pointer: { text: region.expected[0], occurrence: 1 }, order: all(site).slice(1) },
  ],
  'defined later': (site, region) =>
    [3, 6, 9, 12].flatMap((first) => runOf(site, region, all(site).slice(first))),
  backwards: (site, region) =>
    runOf(
      site,
      region,
      all(site)
        .slice(0, lastSeen(region) + 1)
        .reverse(),
    ),
  'every fourth': (site, region) =>
    [0, 1, 2, 3].flatMap((first) =>
      runOf(
        site,
        region,
        all(site).filter((at) => at % 4 === first),
      ),
    ),
};
