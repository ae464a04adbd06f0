/** From a page's bytes to the parts that a device gets. Plain data goes in and out. */
import type { Limits } from '../../base/limits.js';
import { languageOf } from '../../html/metadata.js';
import { parseHtml } from '../../html/parse.js';
import { regionPage } from '../../matcher/excerpt/region-page.js';
import { fitPage } from '../../transcode/fit-page.js';
import { isArticle, readerView } from '../../transcode/reader.js';
import type { PageSource } from '../visit.js';
import { parseSource } from './match-page.js';

export type FitOptions = Parameters<typeof fitPage>[1];

export interface FitJob {
  readonly source: PageSource;
  readonly charset?: string | undefined;
  /** When to show the reader view in place of the page. */
  readonly reader?: { readonly when: 'always' | 'article'; readonly fullPageUrl: string } | undefined;
  /** Give nothing, rather than the whole page, when there is no reader view. */
  readonly readerOnly?: boolean | undefined;
  readonly options: FitOptions;
  readonly limits: Limits;
}

export interface Fitted {
  readonly contentType: string;
  readonly parts: readonly Uint8Array[];
  readonly secureOrigins: readonly string[];
  readonly imageUrls: readonly string[];
  /** The charset in which the site expects its forms. */
  readonly siteCharset: string;
}

export async function fitSource(job: FitJob): Promise<Fitted | undefined> {
  const { source, reader, options, limits } = job;
  // A device that gets no script is shown what is in `noscript`.
  const keepsScript =
    options.links?.gateway === undefined && ['original', 'html5'].includes(options.profile.markup);
  const page = parseSource(source, limits, job.charset, keepsScript);
  const siteCharset = options.siteCharset ?? page.charset;
  if (reader && (reader.when === 'always' || isArticle(page))) {
    const article = await readerView(page, source.url);
    if (article) {
      const html = regionPage({ ...article, lang: languageOf(page), fullPageUrl: reader.fullPageUrl });
      return {
        ...fitPage(parseHtml(html, { limits }), { ...options, kind: 'region', siteCharset }),
        siteCharset,
      };
    }
  }
  return job.readerOnly ? undefined : { ...fitPage(page, options), siteCharset };
}
