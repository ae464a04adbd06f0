/**
 * An image is asked for at its own URL, which says nothing of the rule whose page shows it. So a rule's
 * `images` is noted for each image that its page or region holds.
 */
import { decodeHTMLAttribute } from 'entities/decode';
import { LRUCache } from 'lru-cache';
import type { Rule } from '../../rules/rule.js';

export interface ImageWays {
  note(rule: Rule, regionHtml: string): void;
  noteUrls(rule: Rule, urls: readonly string[]): void;
  of(url: URL): Rule['images'];
}

export function createImageWays(): ImageWays {
  const ways = new LRUCache<string, NonNullable<Rule['images']>>({ max: 20_000, ttl: 600_000 });
  const keyOf = ({ host, pathname, search }: URL): string => host + pathname + search;

  function noteUrls({ images }: Rule, urls: readonly string[]): void {
    if (images === undefined) return;
    for (const url of urls.map((each) => URL.parse(each))) if (url) ways.set(keyOf(url), images);
  }

  return {
    noteUrls,
    note(rule, regionHtml) {
      if (rule.images === undefined) return;
      // The excerpt's own spelling: double quotes, and absolute URLs.
      for (const [, value = ''] of regionHtml.matchAll(/ src(?:set)?="(http[^"]*)"/g))
        noteUrls(rule, decodeHTMLAttribute(value).split(/,?\s+/));
    },
    of: (url) => (ways.size === 0 ? undefined : ways.get(keyOf(url))),
  };
}
