/** Style sheets and SVG, whose URLs must lead back through us, and which under the gateway may run no script. */
import { legacyHookDecode } from '@exodus/bytes/encoding.js';
import type { Limits } from '../../base/limits.js';
import { linksOf, rewritesLinks } from '../passage.js';
import { parseSource } from '../work/match-page.js';
import { sourceOf, type Treatment } from './treatment.js';

export function resourceTreatment(limits: Limits): Treatment {
  return {
    applies: (passage, kind) =>
      kind === 'css' ? rewritesLinks(passage) : kind === 'svg' && Boolean(passage.gateway),
    variant: (passage) => JSON.stringify(linksOf(passage)),
    async apply(passage, loaded, kind) {
      const options = { url: passage.url.href, links: linksOf(passage) };
      if (kind === 'css') {
        const { fitStyleSheet } = await import('../../transcode/style-sheet.js');
        const css = fitStyleSheet(legacyHookDecode(loaded.body, 'utf-8'), options);
        return { content: { contentType: 'text/css; charset=utf-8', body: Buffer.from(css) } };
      }
      const { sanitiseSvg } = await import('../../transcode/sanitise.js');
      const page = parseSource({ ...sourceOf(passage, loaded), defaultCharset: 'utf-8' }, limits);
      return { content: { contentType: 'image/svg+xml', body: Buffer.from(sanitiseSvg(page, options)) } };
    },
  };
}
