import { createRequire } from 'node:module';
import type * as CssTree from 'css-tree';
import type { Reference } from '../target.js';
import type { Resolve } from './resolve.js';

/** css-tree's entry point also loads the grammar of every property, which takes several times as long. */
const load = createRequire(import.meta.url);

/** The images, fonts and imports of some CSS. */
export function styleReferences(
  css: string,
  resolve: Resolve,
  firstLine = (): number => 1,
  context = 'stylesheet',
): Reference[] {
  const references: Reference[] = [];
  if (!/url\(|@import/i.test(css)) return references;
  const parse: typeof CssTree.parse = load('css-tree/parser');
  const walk: typeof CssTree.walk = load('css-tree/walker');
  walk(
    parse(css, { positions: true, line: firstLine(), context, parseCustomProperty: true }),
    function (node) {
      const rule = this.atrule?.name.toLowerCase();
      if (node.type !== 'Url' && !(node.type === 'String' && rule === 'import')) return;
      const destination = rule === 'namespace' || /^(#|$)/.test(node.value) ? undefined : resolve(node.value);
      if (destination === undefined) return;
      references.push({ kind: 'resource', anchor: 'style', destination, line: node.loc?.start.line ?? 1 });
    },
  );
  return references;
}
