import { sha256 } from '../../base/tokens.js';
import { nameSet } from '../../html/elements.js';
import { baseUrlOf, languageOf, titleOf } from '../../html/metadata.js';
import type { TagList, TagRange } from '../../html/tag-list.js';
import { createUrls } from '../../matcher/excerpt/urls.js';
import type { RuleSpec } from '../../rules/rule.js';
import type { Asset } from '../../store/clip-archive-writer.js';
import type { Capture, Content } from '../archive/version.js';
import { cascadeOf } from './cascade.js';
import { cssText } from './css-text.js';
import type { FileFetcher } from './files.js';
import { linesOf } from './lines.js';
import { imageOf, markupOf } from './markup.js';
import { elementsOf, regionTree } from './region-tree.js';
import { sanitiseRegion } from './sanitise.js';
import { copyIcons } from './sprites.js';
import { type ParsedSheets, readStyleSheets } from './style-sheets.js';

const PRESENTATIONAL = nameSet('cellpadding cellspacing clear face hspace noshade nowrap vspace');

/** A region, read in two steps: most refreshes find no change, and need only the first. */
export interface Region {
  content(options: { withImages: boolean }): Promise<Content>;
  capture(): Promise<{ capture: Capture; assets: Asset[] }>;
}

interface Options {
  readonly page: TagList;
  readonly found: { readonly ranges: readonly TagRange[]; readonly text: string; readonly url: string };
  readonly spec: RuleSpec;
  readonly files: FileFetcher;
  readonly parsedSheets: ParsedSheets;
  readonly signal: AbortSignal;
}

export function openRegion({ page, found: { ranges, text, url }, spec, ...options }: Options): Region {
  const { files, parsedSheets, signal } = options;
  const root = regionTree(page, ranges, spec.remove);
  const elements = elementsOf(page, root);
  const urls = createUrls(page, url);
  const images = elements.flatMap(({ index }) => imageOf(page, index, urls) ?? []);
  const links = elements.flatMap(({ index }) => {
    const href = page.name(index) === 'a' ? page.attribute(index, 'href') : undefined;
    return (href === undefined ? undefined : urls.link(href)) ?? [];
  });

  return {
    async content({ withImages }) {
      const watched = withImages ? images : [];
      const loaded = await files.assets(watched);
      const hashes = watched.map((src) =>
        src.startsWith('data:') ? sha256(src) : (loaded.get(src)?.hash ?? null),
      );
      return { url, title: titleOf(page), text, lines: linesOf(page, root), links, images: hashes };
    },
    async capture() {
      const base = baseUrlOf(page, url);
      const sheets = await readStyleSheets(page, { base, load: files.text, parsed: parsedSheets });
      const { rules, classes } = await cascadeOf({ page, base, elements, sheets, signal });
      const style = cssText(rules, { pageRules: sheets.rules, text });
      const loaded = await files.assets([...images, ...style.urls]);
      const icons = await copyIcons(page, elements, { base, load: files.text });
      const shownByStyle = new Set(style.css.match(/(?<=attr\()data-[\w-]+/g));
      function* own(at: number): Iterable<[string, string]> {
        for (const { name, value } of page.attributes(at)) {
          if (PRESENTATIONAL.has(name) || shownByStyle.has(name)) yield [name, value];
        }
        if (icons.ids.has(at)) yield ['href', `#${icons.ids.get(at)}`];
      }
      const markup = markupOf(root, { page, urls, classes, own, definitions: icons.definitions });
      const outer = [...page.named('body'), 0];
      return {
        capture: {
          html: sanitiseRegion(markup, (src) => src),
          css: style.css,
          lang: languageOf(page, outer[0]),
          dir: outer.map((at) => page.attribute(at, 'dir')).find(Boolean),
          quirks: page.quirks,
          files: [...loaded].map(([address, { hash }]) => ({ url: address, hash })),
          userAgent: spec.userAgent,
          window: spec.window,
          rect: spec.rect,
        },
        assets: [...loaded.values()],
      };
    },
  };
}
