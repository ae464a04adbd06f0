import { verdictOf } from './cases.js';

/** Every answer that a method gives for a site's regions, with its verdict. */
export function* answersFor(site, replay, method) {
  for (const region of site.regions) {
    for (const { first, pointer, order } of replay(site, region)) {
      const seek = method(site.snapshots[first].page, pointer);
      for (const at of order) {
        const answer = seek(site.snapshots[at].page);
        const expected = region.expected[at];
        if (expected === false) continue;
        yield {
          ...answer,
          site: site.site,
          region: region.name,
          first,
          at,
          expected,
          verdict: verdictOf(answer.text, expected),
        };
      }
    }
  }
}

export function tally(verdicts) {
  const count = (wanted) => verdicts.filter((verdict) => verdict === wanted).length;
  return { right: count('right'), wrong: count('wrong'), missed: count('missed') };
}
