/** Runs the treatments that a response calls for, and caches what they make. */
import type { IncomingHttpHeaders } from 'node:http';
import { LRUCache } from 'lru-cache';
import { SubpageError } from '../base/errors.js';
import { isSmall } from '../devices/profile.js';
import type { Whole } from '../upstream/loaded.js';
import { type MediaKind, mediaKindOf, sniffedKindOf } from './media.js';
import type { Passage } from './passage.js';
import { forbidsTransform } from './request-kind.js';
import type { Product, Treatment } from './treatments/treatment.js';

export interface Treater {
  wants(passage: Passage, status: number, headers: IncomingHttpHeaders): boolean;
  treat(passage: Passage, loaded: Whole): Promise<Product>;
}

/** Well under the time for which a paged answer's parts are kept. */
const RESULT_MS = 300_000;
/** What the rule learns from other pages may turn a miss into a match. */
const MISS_MS = 10_000;

/** A modern device can do without us, so it alone loses nothing by `no-transform`. */
function isExempt(
  { rule, profile, visit, gateway, siteOrigin }: Passage,
  headers: IncomingHttpHeaders,
): boolean {
  if (rule || gateway || siteOrigin !== undefined || isSmall(profile)) return false;
  return forbidsTransform(headers) || forbidsTransform(visit.headers);
}

/** The first treatment that applies and makes something wins. */
export function createTreater(treatments: readonly Treatment[], cacheBytes: number): Treater {
  const results = new LRUCache<string, Product>({
    maxSize: Math.max(1, cacheBytes),
    // Twice the body, for its compressed copies.
    sizeCalculation: ({ content }, key) => 2 * (content?.body.length ?? 0) + key.length + 400,
    ttl: RESULT_MS,
  });

  async function make(
    treatment: Treatment,
    passage: Passage,
    loaded: Whole,
    kind: MediaKind,
  ): Promise<Product> {
    try {
      return await treatment.apply(passage, loaded, kind);
    } catch (error) {
      // A page that is too much to parse goes out as it came, unless the gateway had to make it safe.
      if (error instanceof SubpageError && error.kind === 'limit' && !passage.gateway)
        return { refusal: error };
      throw error;
    }
  }

  return {
    wants(passage, status, headers) {
      if (status === 204 || status === 206 || status === 304 || isExempt(passage, headers)) return false;
      const contentType = headers['content-type'];
      const needsLength = !passage.profile.chunks && headers['content-length'] === undefined;
      if (needsLength && !/^(text\/event-stream|multipart|audio|video)/i.test(contentType ?? '')) return true;
      const kind = mediaKindOf(contentType);
      return treatments.some((each) => each.applies(passage, kind === 'unlabelled' ? 'html' : kind, status));
    },
    async treat(passage, loaded) {
      const kind = sniffedKindOf(loaded.headers['content-type'], loaded.body);
      if (loaded.body.length === 0 && loaded.status !== 200) return {};
      let product: Product = {};
      for (const [index, treatment] of treatments.entries()) {
        if (!treatment.applies(passage, kind, loaded.status)) continue;
        const { profile, rule, url } = passage;
        const key = `${index} ${loaded.id} ${profile.key} ${rule?.revision} ${rule?.id} ${url.href} ${treatment.variant(passage)}`;
        const known = results.get(key);
        product = known ?? (await make(treatment, passage, loaded, kind));
        if (!known && !product.fleeting && passage.method === 'GET') {
          results.set(key, product, { ttl: product.match === 'not-found' ? MISS_MS : RESULT_MS });
        }
        if (product.content || product.match || product.refusal) break;
      }
      return product;
    },
  };
}
