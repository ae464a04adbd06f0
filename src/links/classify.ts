/**
 * The eight cases of link reuse. A case's number has a bit for each part that its links share: source 4,
 * anchor 2, destination 1. Links are grouped under all eight keys by counting sorts, so time is linear.
 */
export interface Triple {
  readonly source: string;
  readonly anchor: string;
  readonly destination: string;
}

export const CASES = [
  { same: 'nothing', meaning: 'an isolated link' },
  { same: 'destination', meaning: 'one page under many names' },
  { same: 'anchor', meaning: 'one label that leads to different places' },
  { same: 'anchor and destination', meaning: 'consistent navigation' },
  { same: 'source', meaning: 'an index page' },
  { same: 'source and destination', meaning: 'one page linked twice under different names' },
  { same: 'source and anchor', meaning: 'an ambiguous label on one page' },
  { same: 'all three', meaning: 'a duplicate' },
] as const;

/** Each link's group, numbered from 0. */
interface Grouping {
  readonly groupOf: Uint32Array;
  readonly groups: number;
}

const at = (numbers: Uint32Array, index: number): number => numbers[index] as number;

function groupBy(links: readonly Triple[], part: keyof Triple): Grouping {
  const numbers = new Map<string, number>();
  const groupOf = new Uint32Array(links.length);
  links.forEach((link, index) => {
    const known = numbers.get(link[part]);
    groupOf[index] = known ?? numbers.size;
    if (known === undefined) numbers.set(link[part], numbers.size);
  });
  return { groupOf, groups: numbers.size };
}

function sizesOf({ groupOf, groups }: Grouping): Uint32Array {
  const sizes = new Uint32Array(groups);
  for (let link = 0; link < groupOf.length; link += 1) {
    sizes[at(groupOf, link)] = at(sizes, at(groupOf, link)) + 1;
  }
  return sizes;
}

/** The links, with those of each group side by side. */
function inGroupOrder(grouping: Grouping): Uint32Array {
  const ends = sizesOf(grouping);
  for (let group = 1; group < ends.length; group += 1) ends[group] = at(ends, group) + at(ends, group - 1);
  const order = new Uint32Array(grouping.groupOf.length);
  for (let link = order.length - 1; link >= 0; link -= 1) {
    const group = at(grouping.groupOf, link);
    ends[group] = at(ends, group) - 1;
    order[at(ends, group)] = link;
  }
  return order;
}

/** The groups of links that are together in both groupings. */
function intersect(outer: Grouping, inner: Grouping): Grouping {
  const order = inGroupOrder(outer);
  const groupOf = new Uint32Array(order.length);
  // For each inner group, one more than the number it last got. Up to `floor`, that was in another outer group.
  const latest = new Uint32Array(inner.groups);
  let [groups, floor, current] = [0, 0, 0];
  for (let place = 0; place < order.length; place += 1) {
    const link = at(order, place);
    if (at(outer.groupOf, link) !== current) {
      current = at(outer.groupOf, link);
      floor = groups;
    }
    const key = at(inner.groupOf, link);
    if (at(latest, key) <= floor) latest[key] = ++groups;
    groupOf[link] = at(latest, key) - 1;
  }
  return { groupOf, groups };
}

/** The cases of a link, given a bit for each key that it shares with another link. */
function casesFor(shared: number): number {
  const shares = (key: number): boolean => (shared & (1 << key)) !== 0;
  const isIn = (key: number): boolean =>
    (key === 0 || shares(key)) && [1, 2, 4].every((part) => key & part || !shares(key | part));
  return CASES.reduce((cases, _, key) => (isIn(key) ? cases | (1 << key) : cases), 0);
}

/** For each link, a byte in which bit k is set when it is in case k. */
export function classify(links: readonly Triple[]): Uint8Array {
  const shared = new Uint8Array(links.length);
  function mark(key: number, grouping: Grouping): Grouping {
    const sizes = sizesOf(grouping);
    for (let link = 0; link < shared.length; link += 1) {
      if (at(sizes, at(grouping.groupOf, link)) > 1) shared[link] = (shared[link] as number) | (1 << key);
    }
    return grouping;
  }
  const destination = mark(1, groupBy(links, 'destination'));
  const anchor = mark(2, groupBy(links, 'anchor'));
  const source = mark(4, groupBy(links, 'source'));
  mark(3, intersect(anchor, destination));
  mark(5, intersect(source, destination));
  mark(7, intersect(mark(6, intersect(source, anchor)), destination));
  const table = Uint8Array.from({ length: 256 }, (_, keys) => casesFor(keys));
  return shared.map((keys) => table[keys] as number);
}

export function caseNumbers(byte: number): number[] {
  return [0, 1, 2, 3, 4, 5, 6, 7].filter((number) => byte & (1 << number));
}
