/** A page with no region to cut out: simplified whole, or as an article, for the devices that need it. */
import { escapeMarkup } from '../../base/escape.js';
import { isSmall } from '../../devices/profile.js';
import { fullPageUrl } from '../control.js';
import { type Fitter, fittingVariant, needsFitting } from './fitter.js';
import { sourceOf, type Treatment } from './treatment.js';

export function documentTreatment(fit: Fitter): Treatment {
  return {
    applies: (passage, kind) =>
      kind === 'html' ? needsFitting(passage) : kind === 'text' && isSmall(passage.profile),
    variant: fittingVariant,
    async apply(passage, loaded, kind) {
      const { profile, rule, control, method, url } = passage;
      const source = sourceOf(passage, loaded);
      if (kind === 'text') {
        // Escaped byte by byte, so that the text keeps the charset that its header names.
        const bytes = Buffer.from(`<pre>\n${escapeMarkup(loaded.body.toString('latin1'))}</pre>`, 'latin1');
        return { content: await fit(passage, { source: { ...source, bytes }, kind: 'whole' }) };
      }
      const mayBeArticle =
        isSmall(profile) && !rule && !control.off && method === 'GET' && loaded.status === 200;
      const reader = mayBeArticle ? { when: 'article' as const, fullPageUrl: fullPageUrl(url) } : undefined;
      return { content: await fit(passage, { source, charset: rule?.charset, reader, kind: 'whole' }) };
    },
  };
}
