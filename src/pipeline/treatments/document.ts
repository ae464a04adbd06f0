/** A page with no region to cut out: simplified whole, or as an article, for the devices that need it. */
import { escapeMarkup } from '../../base/escape.js';
import { isSmall } from '../../devices/profile.js';
import { fullPageUrl } from '../control.js';
import { type Fitter, fittingVariant, needsFitting } from './fitter.js';
import { sourceOf, type Treatment } from './treatment.js';

export function documentTreatment(fit: Fitter): Treatment {
  return {
    applies: (passage, kind) =>
      kind === 'html'
        ? needsFitting(passage) || passage.rule?.images !== undefined
        : kind === 'text' && isSmall(passage.profile),
    variant: fittingVariant,
    async apply(passage, loaded, kind) {
      const { profile, rule, control, method, url } = passage;
      const source = sourceOf(passage, loaded);
      if (kind === 'text') {
        // Servers give this label to any file that they do not know.
        if (loaded.body.subarray(0, 1024).includes(0)) return {};
        // Escaped byte by byte, so that the text keeps the charset that its header names.
        const bytes = Buffer.from(`<pre>\n${escapeMarkup(loaded.body.toString('latin1'))}</pre>`, 'latin1');
        return { content: await fit(passage, { source: { ...source, bytes }, kind: 'whole' }) };
      }
      const mayBeArticle =
        isSmall(profile) && !rule && !control.off && method === 'GET' && loaded.status === 200;
      const reader = mayBeArticle ? { when: 'article' as const, fullPageUrl: fullPageUrl(url) } : undefined;
      const content = await fit(passage, { source, charset: rule?.charset, reader, kind: 'whole' });
      // Otherwise it was read only so that the rule's `images` reaches the images in it.
      return needsFitting(passage) ? { content } : {};
    },
  };
}
