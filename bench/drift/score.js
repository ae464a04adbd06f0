import { verdictOf } from './cases.js';

/** Every answer that a method gives for a site's regions, with its verdict. */
export function* answersFor(site, replay, method) {
  for (const region of site.regions) {
    for (const { first, page, pointer, steps } of replay(site, region)) {
      const seek = method(page, pointer);
      for (const { at, expected, ...step } of steps) {
        const answer = seek(step.page, step.aside);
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
