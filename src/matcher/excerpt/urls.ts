import '@exodus/bytes/encoding.js';
import { percentEncodeAfterEncoding } from '@exodus/bytes/whatwg.js';
import { parseSrcset } from 'srcset';
import { baseUrlOf } from '../../html/metadata.js';
import type { TagList } from '../../html/tag-list.js';

/** Resolves a page's URLs as a browser does. Each gives nothing for a URL that could run a script. */
export interface Urls {
  /** The page's own URL, with no fragment. */
  readonly self: string;
  link(value: string): string | undefined;
  /** As `link`, but an image may also be a `data:` URL. */
  image(value: string): string | undefined;
  srcset(value: string): string | undefined;
}

const SCRIPTED = /^(javascript|vbscript|data):/i;

/** The encoding in which a page's queries and forms are sent, unless that is UTF-8. */
export function legacyCharsetOf(page: TagList): string | undefined {
  return /^(utf-|replacement)/i.test(page.charset) ? undefined : page.charset;
}

export function createUrls(page: TagList, url: string): Urls {
  const declared = baseUrlOf(page, url);
  const base = URL.canParse(declared) ? declared : undefined;
  const charset = legacyCharsetOf(page);

  function resolve(value: string): string {
    const encoded = charset
      ? value.replace(/(?<=^[^?#]*\?)[^#]+/, (query) => percentEncodeAfterEncoding(charset, query, ''))
      : value;
    // With nothing to resolve it against, a URL stays relative, less what a browser would ignore in it.
    return URL.parse(encoded, base)?.href ?? value.replace(/^[\0- ]+|[\t\n\r]/g, '');
  }

  function image(value: string): string | undefined {
    if (value.trim() === '') return undefined;
    const resolved = resolve(value);
    return SCRIPTED.test(resolved) && !/^data:image\//i.test(resolved) ? undefined : resolved;
  }

  return {
    self: (URL.parse(url)?.href ?? url).replace(/#.*/s, ''),
    link(value) {
      const resolved = resolve(value);
      return SCRIPTED.test(resolved) ? undefined : resolved;
    },
    image,
    srcset(value) {
      const candidates = parseSrcset(value).flatMap(({ url, width, density }) => {
        const resolved = image(url);
        const descriptor = width ? ` ${width}w` : density ? ` ${density}x` : '';
        return resolved ? [resolved + descriptor] : [];
      });
      return candidates.join(', ') || undefined;
    },
  };
}
