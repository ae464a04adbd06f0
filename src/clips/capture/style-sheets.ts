/** All of a page's style sheets, in order, with their imports followed. */
import type { LRUCache } from 'lru-cache';
import { sha256 } from '../../base/tokens.js';
import type { TagList } from '../../html/tag-list.js';
import type { FileFetcher } from './files.js';
import { parseSheet, type Scope, type Sheet, type SheetRule } from './parse-sheet.js';

const MOST_SHEETS = 64;

export interface StyleRule extends SheetRule {
  /** What URLs are resolved against. */
  readonly base: string;
}

export interface StyleSheets {
  readonly rules: readonly StyleRule[];
  /** Cascade layers, weakest first. */
  readonly layers: readonly string[];
}

/** By the hash of their text. A site's clips, and a clip's versions, mostly share their sheets. */
export type ParsedSheets = LRUCache<string, Sheet>;

const underMedia = (scope: Scope, media: string | undefined): Scope =>
  media?.trim() ? { ...scope, conditions: [...scope.conditions, `@media ${media}`] } : scope;

export async function readStyleSheets(
  page: TagList,
  { base: pageBase, load, parsed }: { base: string; load: FileFetcher['text']; parsed: ParsedSheets },
): Promise<StyleSheets> {
  const rules: StyleRule[] = [];
  const layers = new Set<string>();
  const seen = new Set<string>();

  async function addLinked(href: string, base: string, scope: Scope): Promise<void> {
    const url = URL.parse(href, base)?.href;
    if (!href || !url || seen.has(url) || seen.size >= MOST_SHEETS) return;
    seen.add(url);
    const file = await load(url, page.charset);
    if (file) await addSheet(file.text, file.url, scope);
  }

  async function addSheet(css: string, base: string, scope: Scope): Promise<void> {
    const key = sha256(css);
    const sheet = parsed.get(key) ?? parseSheet(css);
    parsed.set(key, sheet, { size: css.length + 1 });
    for (const layer of sheet.layers) layers.add(scope.layer + layer);
    for (const { href, layer, media } of sheet.imports) {
      await addLinked(href, base, underMedia({ ...scope, layer: scope.layer + layer }, media));
    }
    for (const { selectors, declarations, layer, conditions: own } of sheet.rules) {
      const conditions = scope.conditions.length > 0 ? [...scope.conditions, ...own] : own;
      rules.push({ selectors, declarations, conditions, layer: scope.layer + layer, base });
    }
  }

  for (const at of [...page.named('link'), ...page.named('style')].sort((a, b) => a - b)) {
    const media = page.attribute(at, 'media');
    // A script turns such a sheet on once it has loaded.
    const isDeferred = page.attribute(at, 'onload') !== undefined;
    if (!isDeferred && media?.trim() === 'print') continue;
    const scope = underMedia({ conditions: [], layer: '' }, isDeferred ? undefined : media);
    const rel = page.attribute(at, 'rel')?.toLowerCase().split(/\s+/) ?? [];
    const isSheet = rel.includes('stylesheet') || (isDeferred && page.attribute(at, 'as') === 'style');
    const isOff = rel.includes('alternate') || page.attribute(at, 'disabled') !== undefined;
    if (page.name(at) === 'style') await addSheet(page.text(at + 1), pageBase, scope);
    else if (isSheet && !isOff) await addLinked(page.attribute(at, 'href') ?? '', pageBase, scope);
  }
  return { rules, layers: [...layers] };
}
