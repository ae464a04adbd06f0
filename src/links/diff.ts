/** What changed between two versions. A link is the same link while its source, anchor and destination are. */
import type { Audit, Link } from './audit.js';

export interface ChangedLink extends Link {
  readonly before: Pick<Link, 'status' | 'cases'>;
}

export interface Diff {
  /** Broken now, and new or not known to be broken before. */
  readonly newlyDead: readonly Link[];
  readonly mended: readonly ChangedLink[];
  readonly added: readonly Link[];
  readonly removed: readonly Link[];
  readonly reclassified: readonly ChangedLink[];
}

export const DIFF_TITLES: ReadonlyArray<readonly [keyof Diff, string]> = [
  ['newlyDead', 'Newly dead'],
  ['mended', 'Mended'],
  ['added', 'Added'],
  ['removed', 'Removed'],
  ['reclassified', 'Reclassified'],
];

export const isBroken = ({ status }: Pick<Link, 'status'>): boolean =>
  status === 'dead' || status === 'missing-fragment';

const keyOf = ({ source, anchor, destination }: Link): string => `${source}\n${anchor}\n${destination}`;

/** Pages that a crawl did not get to see. Their links are unknown, and so neither added nor removed. */
function unseenIn({ pages }: Audit): Set<string> {
  return new Set(pages.filter(({ status }) => status !== 'read' && status !== 'dead').map(({ url }) => url));
}

export function diffOf(older: Audit, newer: Audit): Diff {
  const unmatched = new Map<string, Link[]>();
  for (const link of older.links.concat(older.resources)) {
    const same = unmatched.get(keyOf(link));
    if (same) same.push(link);
    else unmatched.set(keyOf(link), [link]);
  }
  const [unseenBefore, unseenNow] = [unseenIn(older), unseenIn(newer)];
  const [newlyDead, added]: [Link[], Link[]] = [[], []];
  const [mended, reclassified]: [ChangedLink[], ChangedLink[]] = [[], []];
  for (const link of newer.links.concat(newer.resources)) {
    const was = unmatched.get(keyOf(link))?.pop();
    if (isBroken(link) && was?.status !== link.status && was?.status !== 'dead') newlyDead.push(link);
    if (!was) {
      if (!unseenBefore.has(link.source)) added.push(link);
      continue;
    }
    const changed = (): ChangedLink => ({ ...link, before: { status: was.status, cases: was.cases } });
    if (isBroken(was) && link.status === 'good') mended.push(changed());
    if (was.cases.join() !== link.cases.join()) reclassified.push(changed());
  }
  const removed = [...unmatched.values()].flat().filter((link) => !unseenNow.has(link.source));
  return { newlyDead, mended, added, removed, reclassified };
}
