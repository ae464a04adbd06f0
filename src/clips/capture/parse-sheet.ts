/** One style sheet as a flat list of rules, with nesting undone. It does not depend on where the sheet is used. */
import { type Atrule, type Block, type CssNode, generate, parse, type Rule } from 'css-tree';

const CONDITIONS = new Set(['media', 'supports']);
const IMPORT = /^(?:url\(\s*)?(?:"([^"]*)"|'([^']*)'|([^\s)]+))\s*\)?\s*(layer(?:\(([^)]*)\))?)?\s*(.*)$/is;
/** Each level of nesting can multiply a selector's length. */
const LONGEST_SELECTOR = 20_000;

export interface Declaration {
  readonly property: string;
  readonly value: string;
  readonly important: boolean;
}

export interface Scope {
  /** Enclosing at-rules, such as `@media (min-width: 40em)`. */
  readonly conditions: readonly string[];
  /** Such as `.theme.dark`; empty outside any layer. */
  readonly layer: string;
}

export interface SheetRule extends Scope {
  /** `@font-face` for a font. */
  readonly selectors: string;
  readonly declarations: readonly Declaration[];
}

export interface Sheet {
  readonly imports: readonly { href: string; layer: string; media: string }[];
  readonly rules: readonly SheetRule[];
  /** Cascade layers, weakest first. */
  readonly layers: readonly string[];
}

function nodesOf(css: string, context: 'stylesheet' | 'declarationList'): CssNode[] {
  const tree = parse(css, { context, parseValue: false, parseRulePrelude: false, parseAtrulePrelude: false });
  return (tree as Block).children.toArray();
}

const textOf = (node: CssNode | null): string =>
  (node?.type === 'Raw' ? node.value : node ? generate(node) : '').trim();

function declarationsIn(nodes: readonly CssNode[]): Declaration[] {
  return nodes.flatMap((node) => {
    if (node.type !== 'Declaration' || typeof node.important === 'string') return [];
    const property = node.property.startsWith('--') ? node.property : node.property.toLowerCase();
    return { property, value: textOf(node.value), important: node.important };
  });
}

export const parseStyleAttribute = (css: string): Declaration[] =>
  declarationsIn(nodesOf(css, 'declarationList'));

export function parseSheet(css: string): Sheet {
  const imports: Sheet['imports'][number][] = [];
  const rules: SheetRule[] = [];
  const layers = new Set<string>();

  function declareLayer(outer: string, name: string): string {
    const layer = `${outer}.${name.trim() || layers.size}`;
    layers.add(layer);
    return layer;
  }

  function addBlock(nodes: readonly CssNode[], scope: Scope, selectors: string): void {
    const declarations = declarationsIn(nodes);
    if (selectors && declarations.length > 0)
      rules.push({ conditions: scope.conditions, layer: scope.layer, selectors, declarations });
    for (const node of nodes) {
      if (node.type === 'Atrule') addAtRule(node, scope, selectors);
      if (node.type === 'Rule') addRule(node, scope, selectors);
    }
  }

  function addRule({ prelude, block }: Rule, scope: Scope, parent: string): void {
    const selectors = parent ? textOf(prelude).split('&', 64).join(`:is(${parent})`) : textOf(prelude);
    if (selectors.length < LONGEST_SELECTOR) addBlock(block.children.toArray(), scope, selectors);
  }

  function addAtRule(node: Atrule, scope: Scope, selectors: string): void {
    const [name, prelude] = [node.name.toLowerCase(), textOf(node.prelude)];
    const nodes = node.block?.children.toArray() ?? [];
    if (name === 'font-face') addBlock(nodes, scope, '@font-face');
    if (CONDITIONS.has(name))
      addBlock(nodes, { ...scope, conditions: [...scope.conditions, `@${name} ${prelude}`] }, selectors);
    if (name === 'layer') {
      for (const each of prelude.split(','))
        addBlock(nodes, { ...scope, layer: declareLayer(scope.layer, each) }, selectors);
    }
    if (name === 'import') {
      const [, double, single, bare, layered, layer = '', media = ''] = IMPORT.exec(prelude) ?? [];
      const href = double ?? single ?? bare;
      if (href) imports.push({ href, layer: layered ? declareLayer('', layer) : '', media });
    }
  }

  addBlock(nodesOf(css, 'stylesheet'), { conditions: [], layer: '' }, '');
  return { imports, rules, layers: [...layers] };
}
