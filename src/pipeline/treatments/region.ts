/** A ruled page: its region, or what `onMiss` says. */
import { escapeMarkup } from '../../base/escape.js';
import { formatDuration } from '../../base/quantities.js';
import { regionPage } from '../../matcher/excerpt/region-page.js';
import type { Rule } from '../../rules/rule.js';
import type { Whole } from '../../upstream/loaded.js';
import { fullPageUrl } from '../control.js';
import { audienceOf } from '../learning/audience.js';
import type { Finder } from '../learning/finder.js';
import type { Copy } from '../learning/last-copies.js';
import type { Passage } from '../passage.js';
import type { Reader } from '../read.js';
import { isTopLevel } from '../request-kind.js';
import { type Fitter, fittingVariant, needsFitting } from './fitter.js';
import type { ImageWays } from './image-ways.js';
import { type Content, ownSource, type Product, sourceOf, type Treatment } from './treatment.js';

export function regionTreatment(parts: {
  finder: Finder;
  reader: Reader;
  fit: Fitter;
  imageWays: ImageWays;
}): Treatment {
  const { finder, reader, fit, imageWays } = parts;

  async function present(passage: Passage, copy: Copy, notice?: string): Promise<Content | undefined> {
    const html = regionPage({ ...copy, fullPageUrl: fullPageUrl(passage.url), notice });
    if (passage.profile.markup === 'original' && !needsFitting(passage)) {
      return { contentType: 'text/html; charset=utf-8', body: Buffer.from(html), ownPage: true };
    }
    return fit(passage, {
      source: ownSource(html, passage.url.href),
      kind: 'region',
      siteCharset: copy.charset,
    });
  }

  async function miss(passage: Passage, rule: Rule, loaded: Whole): Promise<Product> {
    const { url, headers, visit } = passage;
    if (rule.onMiss === 'error') {
      const html = `<h1>Region not found</h1><p>The page no longer has the part that the rule "${escapeMarkup(rule.name)}" picks.</p>`;
      const content = await present(passage, { html, title: 'Region not found', charset: 'utf-8' });
      return { content, status: 502, fleeting: true };
    }
    const last =
      rule.onMiss === 'last' && (await finder.copies.find(rule, url, audienceOf(headers, visit.user)));
    if (last) {
      const age = formatDuration(Math.max(1000, Date.now() - last.seenAt));
      const notice = `This part is no longer on the page. Here is its last good copy, from ${age} ago.`;
      return { content: await present(passage, last, notice), fleeting: true };
    }
    const whole = needsFitting(passage);
    const view =
      rule.onMiss === 'reader' ? { when: 'always' as const, fullPageUrl: fullPageUrl(url) } : undefined;
    if (!whole && !view) return {};
    const source = sourceOf(passage, loaded);
    return {
      content: await fit(passage, {
        source,
        charset: rule.charset,
        reader: view,
        readerOnly: !whole,
        kind: 'whole',
      }),
    };
  }

  return {
    applies: ({ rule, method, visit }, kind, status) =>
      kind === 'html' &&
      status === 200 &&
      method === 'GET' &&
      Boolean(rule?.regions.length) &&
      isTopLevel(visit.headers),
    variant: (passage) =>
      `${audienceOf(passage.headers, passage.visit.user).scope} ${fittingVariant(passage)}`,
    async apply(passage, loaded) {
      const { rule, visit, headers } = passage;
      if (!rule) return {};
      const { signal, user } = visit;
      const source = rule.render
        ? await reader.fetchSource({ ...rule, url: passage.url.href, signal })
        : sourceOf(passage, loaded);
      const options = { audience: audienceOf(headers, user), fullPageUrl: fullPageUrl(passage.url), signal };
      const finding = await finder.find(rule, source, options);
      if (finding.status === 'not-found')
        return { ...(await miss(passage, rule, loaded)), match: 'not-found' };
      imageWays.note(rule, finding.html);
      const notice =
        finding.missing > 0
          ? `${finding.missing} of ${rule.regions.length} picked parts could not be found.`
          : undefined;
      // What a script draws may change though the page's own bytes do not.
      return {
        content: await present(passage, finding, notice),
        match: finding.method,
        fleeting: rule.render,
      };
    },
  };
}
