import { compile, type Options } from 'css-select';
import { messageOf, SubpageError } from '../base/errors.js';
import { positionPseudos } from './positions.js';
import { childrenOf, rangeOf, type TagList } from './tag-list.js';
import { textOf } from './text-buffer.js';

/** css-select keeps nodes in weak maps, so an index needs an object of its own. */
interface Node {
  readonly index: number;
  children?: Node[];
}

type Adapter = NonNullable<Options<Node, Node>['adapter']>;

function adapterFor(page: TagList, nodeAt: (index: number) => Node): Adapter {
  function getChildren(node: Node): Node[] {
    node.children ??= page.name(node.index) === 'template' ? [] : childrenOf(page, node.index).map(nodeAt);
    return node.children;
  }
  const getAttributeValue = ({ index }: Node, name: string): string | undefined =>
    page.isForeign(index)
      ? page.attributes(index).find((attribute) => attribute.name.toLowerCase() === name)?.value
      : page.attribute(index, name);
  return {
    isTag: (node): node is Node => page.kind(node.index) === 'open',
    getName: ({ index }) => (page.isForeign(index) ? page.name(index).toLowerCase() : page.name(index)),
    getAttributeValue,
    hasAttrib: (node, name) => getAttributeValue(node, name) !== undefined,
    getChildren,
    getParent: ({ index }) => (index === 0 ? null : nodeAt(page.parent(index))),
    getSiblings: (node) => (node.index === 0 ? [node] : getChildren(nodeAt(page.parent(node.index)))),
    prevElementSibling({ index }) {
      let before = index - 1;
      while (before >= 0 && page.kind(before) === 'text') before--;
      return before >= 0 && page.kind(before) === 'close' ? nodeAt(page.start(before)) : null;
    },
    getText: ({ index }) => textOf(page, rangeOf(page, index)),
    removeSubsets: (nodes) => nodes,
  };
}

function compileSelector(css: string, options: Options<Node, Node>): (node: Node) => boolean {
  try {
    if (css.trim() === '') throw new Error('it is empty');
    if (/(?<!\\)[>+~]\s*$/.test(css)) throw new Error('it ends in a combinator');
    return compile(css, { ...options, relativeSelector: false });
  } catch (cause) {
    const reason = messageOf(cause).trim().replace(/\.$/, '');
    throw new SubpageError('bad-input', `"${css}" is not a CSS selector: ${reason}.`, { cause });
  }
}

/** What is wrong with a selector, as a sentence, or nothing when it is sound. */
export function checkSelector(css: string): string | undefined {
  try {
    compileSelector(css, {});
    return undefined;
  } catch (error) {
    return messageOf(error);
  }
}

/** A test of open tags. It throws when the selector is not sound. */
export function matcherFor(page: TagList, css: string): (index: number) => boolean {
  const nodes = new Array<Node | undefined>(page.length);
  function nodeAt(index: number): Node {
    const node = nodes[index] ?? { index };
    nodes[index] = node;
    return node;
  }
  const pseudos =
    /:nth-/i.test(css) && !/\sof\s/i.test(css) && !checkSelector(css) ? positionPseudos(page) : {};
  const matches = compileSelector(css, {
    adapter: adapterFor(page, nodeAt),
    quirksMode: page.quirks,
    pseudos,
  });
  return (index) => matches(nodeAt(index));
}

/** The open tags that match, in order. As in a browser, what a `template` holds is not searched. */
export function select(page: TagList, css: string): number[] {
  const matches = matcherFor(page, css);
  const found: number[] = [];
  for (let at = 0; at < page.length; at++) {
    if (page.kind(at) !== 'open') continue;
    if (matches(at)) found.push(at);
    if (page.name(at) === 'template') at = page.end(at);
  }
  return found;
}
