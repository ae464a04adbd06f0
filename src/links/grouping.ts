/** Groups of links, in typed arrays and linear time. */

/** Each link's group, numbered from 0. */
export interface Grouping {
  readonly groupOf: Uint32Array;
  readonly groups: number;
}

const at = (numbers: Uint32Array, index: number): number => numbers[index] as number;

/** FNV-1a, then a finish that spreads it over all bits. */
function hashOf(text: string, seed: number): number {
  let hash = seed;
  for (let index = 0; index < text.length; index += 1)
    hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  return Math.imul(hash ^ (hash >>> 15), 0x85ebca6b) >>> 0;
}

/** For each hash, the first place at which it stands. */
function firstPlaces(hashes: Uint32Array): Uint32Array {
  const bits = Math.max(1, Math.ceil(Math.log2(1 + hashes.length * 1.5)));
  // Pairs of a hash and one more than its place.
  const slots = new Uint32Array(2 * 2 ** bits);
  return hashes.map((hash, place) => {
    let slot = (hash >>> (32 - bits)) * 2;
    while (slots[slot + 1] !== 0 && slots[slot] !== hash) slot = (slot + 2) % slots.length;
    if (slots[slot + 1] === 0) {
      slots[slot] = hash;
      slots[slot + 1] = place + 1;
    }
    return at(slots, slot + 1) - 1;
  });
}

/** Equal texts, grouped. A Map that outgrows the processor's cache slows down, so only clashes go into one. */
export function groupTexts(texts: readonly string[]): Grouping {
  const seed = (Math.random() * 2 ** 32) | 0;
  const hashes = new Uint32Array(texts.length);
  for (let place = 0; place < texts.length; place += 1) {
    const text = texts[place] as string;
    hashes[place] = place > 0 && text === texts[place - 1] ? at(hashes, place - 1) : hashOf(text, seed);
  }
  const groupOf = firstPlaces(hashes);
  const clashes = new Map<string, number>();
  let groups = 0;
  for (let place = 0; place < texts.length; place += 1) {
    const text = texts[place] as string;
    const first = at(groupOf, place);
    if (first === place) groupOf[place] = groups++;
    else if (texts[first] === text) groupOf[place] = at(groupOf, first);
    else {
      if (!clashes.has(text)) clashes.set(text, groups++);
      groupOf[place] = clashes.get(text) as number;
    }
  }
  return { groupOf, groups };
}

export function sizesOf({ groupOf, groups }: Grouping): Uint32Array {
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
export function intersect(outer: Grouping, inner: Grouping): Grouping {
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
