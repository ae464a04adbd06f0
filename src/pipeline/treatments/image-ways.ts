/**
 * An image is asked for at its own URL, which says nothing of the rule whose region shows it. So a rule's
 * `images` is noted for each image that its region holds.
 */
import { decodeHTMLAttribute } from 'entities/decode';
import { LRUCache } from 'lru-cache';
import type { Rule } from '../../rules/rule.js';

export interface ImageWays {
  note(rule: Rule, regionHtml: string): void;
  of(url: URL): Rule['images'];
}

export function createImageWays(): ImageWays {
  const ways = new LRUCache<string, NonNullable<Rule['images']>>({ max: 20_000, ttl: 600_000 });
  const keyOf = ({ host, pathname, search }: URL): string => host + pathname + search;
  return {
    note({ images }, regionHtml) {
      if (images === undefined) return;
      // The excerpt's own spelling: double quotes, and absolute URLs.
      for (const [, value = ''] of regionHtml.matchAll(/ src(?:set)?="([^"]*)"/g)) {
        for (const word of decodeHTMLAttribute(value).split(/,?\s+/)) {
          const url = word.startsWith('http') && URL.parse(word);
          if (url) ways.set(keyOf(url), images);
        }
      }
    },
    of: (url) => (ways.size === 0 ? undefined : ways.get(keyOf(url))),
  };
}
