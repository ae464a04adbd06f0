import { compile, type Options } from 'css-select';
import { messageOf, SubpageError } from '../base/errors.js';
import { childrenOf, rangeOf, type TagList } from './tag-list.js';
import { textOf } from './text-buffer.js';

/** css-select takes a falsy node for no node, so a node is its tag-list index plus one. */
type Adapter = NonNullable<Options<number, number>['adapter']>;

function adapterFor(page: TagList): Adapter {
  const families = new Map<number, number[]>();
  function getChildren(node: number): number[] {
    const children = families.get(node) ?? childrenOf(page, node - 1).map((child) => child + 1);
    families.set(node, children);
    return children;
  }
  const getAttributeValue = (node: number, name: string): string | undefined =>
    page.isForeign(node - 1)
      ? page.attributes(node - 1).find((attribute) => attribute.name.toLowerCase() === name)?.value
      : page.attribute(node - 1, name);
  return {
    isTag: (node): node is number => page.kind(node - 1) === 'open',
    getName: (node) => (page.isForeign(node - 1) ? page.name(node - 1).toLowerCase() : page.name(node - 1)),
    getAttributeValue,
    hasAttrib: (node, name) => getAttributeValue(node, name) !== undefined,
    getChildren,
    getParent: (node) => page.parent(node - 1) + 1 || null,
    getSiblings: (node) => (node === 1 ? [node] : getChildren(page.parent(node - 1) + 1)),
    prevElementSibling(node) {
      let before = node - 2;
      while (before >= 0 && page.kind(before) === 'text') before--;
      return before >= 0 && page.kind(before) === 'close' ? page.start(before) + 1 : null;
    },
    getText: (node) => textOf(page, rangeOf(page, node - 1)),
    removeSubsets: (nodes) => nodes,
  };
}

function compileSelector(css: string, options: Options<number, number>): (node: number) => boolean {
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
  const matches = compileSelector(css, { adapter: adapterFor(page), quirksMode: page.quirks });
  return (index) => matches(index + 1);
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
