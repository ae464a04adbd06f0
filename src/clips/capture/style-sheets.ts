/** A page's style sheets as one flat list of rules, with imports followed and nesting undone. */
import { type Atrule, type Block, type CssNode, generate, parse } from 'css-tree';
import type { TagList } from '../../html/tag-list.js';

const MOST_SHEETS = 64;
const CONDITIONS = new Set(['media', 'supports']);
const IMPORT = /^(?:url\(\s*)?(?:"([^"]*)"|'([^']*)'|([^\s)]+))\s*\)?\s*(layer(?:\(([^)]*)\))?)?\s*(.*)$/is;

export interface Declaration {
  readonly property: string;
  readonly value: string;
  readonly important: boolean;
}

interface Scope {
  /** What URLs are resolved against. */
  readonly base: string;
  /** Enclosing at-rules, such as `@media (min-width: 40em)`. */
  readonly conditions: readonly string[];
  readonly layer?: string | undefined;
  readonly selectors?: string | undefined;
}

export interface StyleRule extends Scope {
  /** `@font-face` for a font. */
  readonly selectors: string;
  readonly declarations: readonly Declaration[];
}

export interface StyleSheets {
  readonly rules: readonly StyleRule[];
  /** Cascade layers, weakest first. */
  readonly layers: readonly string[];
}

export type SheetLoader = (url: string) => Promise<{ url: string; text: string } | undefined>;

function nodesOf(css: string, context: 'stylesheet' | 'declarationList'): CssNode[] {
  const tree = parse(css, { context, parseValue: false, parseRulePrelude: false, parseAtrulePrelude: false });
  return (tree as Block).children.toArray();
}

function declarationsIn(nodes: readonly CssNode[]): Declaration[] {
  return nodes.flatMap((node) => {
    if (node.type !== 'Declaration' || typeof node.important === 'string') return [];
    const property = node.property.startsWith('--') ? node.property : node.property.toLowerCase();
    return { property, value: generate(node.value).trim(), important: node.important };
  });
}

export const parseStyleAttribute = (css: string): Declaration[] =>
  declarationsIn(nodesOf(css, 'declarationList'));

const preludeOf = ({ prelude }: Pick<Atrule, 'prelude'> | { prelude: CssNode }): string =>
  prelude ? generate(prelude).trim() : '';

const underMedia = (scope: Scope, media: string | undefined): Scope =>
  media?.trim() ? { ...scope, conditions: [...scope.conditions, `@media ${media}`] } : scope;

export async function readStyleSheets(page: TagList, base: string, load: SheetLoader): Promise<StyleSheets> {
  const rules: StyleRule[] = [];
  const layers = new Set<string>();
  const seen = new Set<string>();

  function inLayer(scope: Scope, name: string): Scope {
    const layer = `${scope.layer ?? ''}.${name.trim() || layers.size}`;
    layers.add(layer);
    return { ...scope, layer };
  }

  function addBlock(nodes: readonly CssNode[], scope: Scope): void {
    const { selectors: parent } = scope;
    const declarations = declarationsIn(nodes);
    if (parent && declarations.length > 0) rules.push({ ...scope, selectors: parent, declarations });
    for (const node of nodes) {
      if (node.type === 'Atrule') addAtRule(node, scope);
      if (node.type !== 'Rule') continue;
      const selectors = parent ? preludeOf(node).split('&', 16).join(`:is(${parent})`) : preludeOf(node);
      if (selectors.length < 20_000) addBlock(node.block.children.toArray(), { ...scope, selectors });
    }
  }

  function addAtRule(node: Atrule, scope: Scope): void {
    const [name, prelude] = [node.name.toLowerCase(), preludeOf(node)];
    const nodes = node.block?.children.toArray() ?? [];
    if (name === 'font-face') addBlock(nodes, { ...scope, selectors: '@font-face' });
    if (name === 'layer') for (const layer of prelude.split(',')) addBlock(nodes, inLayer(scope, layer));
    if (CONDITIONS.has(name))
      addBlock(nodes, { ...scope, conditions: [...scope.conditions, `@${name} ${prelude}`] });
  }

  async function addLinked(href: string, scope: Scope): Promise<void> {
    const url = URL.parse(href, scope.base)?.href;
    if (!url || seen.has(url) || seen.size >= MOST_SHEETS) return;
    seen.add(url);
    const sheet = await load(url);
    if (sheet) await addSheet(sheet.text, { ...scope, base: sheet.url });
  }

  async function addSheet(css: string, scope: Scope): Promise<void> {
    for (const node of nodesOf(css, 'stylesheet')) {
      const isImport = node.type === 'Atrule' && node.name.toLowerCase() === 'import';
      const [, double, single, bare, layered, layer = '', media] =
        (isImport && IMPORT.exec(preludeOf(node))) || [];
      const href = double ?? single ?? bare;
      if (href) await addLinked(href, underMedia(layered ? inLayer(scope, layer) : scope, media));
      else addBlock([node], scope);
    }
  }

  for (const at of [...page.named('link'), ...page.named('style')].sort((a, b) => a - b)) {
    const media = page.attribute(at, 'media');
    // A script turns such a sheet on once it has loaded.
    const isDeferred = page.attribute(at, 'onload') !== undefined;
    if (!isDeferred && media?.trim() === 'print') continue;
    const scope = underMedia({ base, conditions: [] }, isDeferred ? undefined : media);
    const rel = page.attribute(at, 'rel')?.toLowerCase().split(/\s+/) ?? [];
    const isSheet = rel.includes('stylesheet') || (isDeferred && page.attribute(at, 'as') === 'style');
    const isOff = rel.includes('alternate') || page.attribute(at, 'disabled') !== undefined;
    if (page.name(at) === 'style') await addSheet(page.text(at + 1), scope);
    else if (isSheet && !isOff) await addLinked(page.attribute(at, 'href') ?? '', scope);
  }
  return { rules, layers: [...layers] };
}
