import { escapeMarkup } from '../../base/escape.js';
import type { TagList } from '../../html/tag-list.js';
import type { Attributes } from './attributes.js';

/** Follows what points at what by id, since either end may lie outside the region. */
export interface References {
  /** Takes note of a tag that is being written. */
  note(name: string, attributes: Attributes, isForeign: boolean): void;
  /** The symbols, image maps and data lists that written tags use, and that are not written yet. */
  missing(): number[];
  /** Points each link to a part of the page itself at the region if that holds it, else at the full page. */
  relink(html: string): string;
}

const DEFINITIONS = ['symbol', 'g', 'path', 'svg', 'linearGradient', 'radialGradient', 'map', 'datalist'];

function decoded(fragment: string): string {
  try {
    return decodeURIComponent(fragment);
  } catch {
    return fragment;
  }
}

export function createReferences(page: TagList, self: string, fullPageUrl: string): References {
  const targets = new Set<string | undefined>();
  const used = new Set<string>();
  const fragments = new Map<string, string>();

  return {
    note(name, attributes, isForeign) {
      targets.add(attributes.get('id'));
      if (name === 'a' || name === 'map') targets.add(attributes.get('name'));
      const href = attributes.get('href') ?? attributes.get('xlink:href');
      if (href?.startsWith(`${self}#`)) fragments.set(escapeMarkup(href), href.slice(self.length + 1));
      const id = isForeign
        ? /^(?:url\()?#([^)]+)/.exec(href ?? attributes.get('fill')?.replace(/^#.*/, '') ?? '')?.[1]
        : (attributes.get('usemap')?.slice(1) ?? attributes.get('list'));
      if (id) used.add(id);
    },
    missing() {
      const wanted = new Set([...used].filter((id) => !targets.has(id)));
      used.clear();
      if (wanted.size === 0) return [];
      return DEFINITIONS.flatMap((name) => page.named(name)).filter((element) =>
        ['id', 'name'].some((name) => wanted.delete(page.attribute(element, name) ?? '')),
      );
    },
    relink(html) {
      if (fragments.size === 0) return html;
      return html.replace(/(<(?:a|area)\b[^<>]*? href=")([^"]*)/g, (whole, before: string, href: string) => {
        const fragment = fragments.get(href);
        if (fragment === undefined) return whole;
        const isHere = fragment === '' || targets.has(fragment) || targets.has(decoded(fragment));
        return before + escapeMarkup(`${isHere ? '' : fullPageUrl}#${fragment}`);
      });
    },
  };
}
