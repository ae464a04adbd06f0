/** A region as a tree that hangs from the page's own root, so that it keeps what it inherited. */
import { nameSet, SILENT_ELEMENTS } from '../../html/elements.js';
import { matcherFor } from '../../html/select.js';
import { ancestorsOf, childrenOf, type TagList, type TagRange } from '../../html/tag-list.js';

/**
 * How much of an element's style is the region's own.
 * - `content`: all of it.
 * - `frame`: all but its place on the page. It is the region's outermost box, or arranges the region's parts.
 * - `context`: only what is inherited from it, and its background.
 */
export type Role = 'content' | 'frame' | 'context';

export interface RegionNode {
  /** In the tag list. */
  readonly index: number;
  role: Role;
  readonly children: RegionNode[];
}

const UNSEEN = nameSet('head meta link base title iframe noembed noframes datalist');
const NEEDS_PARENT = nameSet('td th tr tbody thead tfoot caption li dt dd option optgroup');
const SIZED = nameSet('img svg video');

function assignFrames(page: TagList, node: RegionNode): void {
  if (node.role === 'content') return;
  for (const child of node.children) assignFrames(page, child);
  const own = node.children.filter(({ role, index }) => role !== 'context' && !page.isBlank(index));
  const isRoot = page.name(node.index) === 'body' || node.index === 0;
  const [only] = own;
  if (own.some(({ index }) => NEEDS_PARENT.has(page.name(index))) || (own.length > 1 && !isRoot)) {
    node.role = 'frame';
  } else if (only && own.length === 1 && !SIZED.has(page.name(only.index))) {
    only.role = 'frame';
  }
}

export function regionTree(
  page: TagList,
  ranges: readonly TagRange[],
  remove: readonly string[],
): RegionNode {
  const root: RegionNode = { index: 0, role: 'context', children: [] };
  const open = [root];
  const removals = remove.map((selector) => matcherFor(page, selector));
  const isDropped = (at: number): boolean =>
    SILENT_ELEMENTS.has(page.name(at)) ||
    UNSEEN.has(page.name(at)) ||
    removals.some((matches) => matches(at));

  function append(index: number, role: Role): void {
    const node = { index, role, children: [] };
    open.at(-1)?.children.push(node);
    if (page.kind(index) === 'open') open.push(node);
  }

  function enter(at: number, start: number): void {
    const top = (): number => open.at(-1)?.index ?? 0;
    while (top() >= at || page.end(top()) < at) {
      const left = open.pop();
      // The range began inside this element and goes on past it, so it is part of the region, not around it.
      if (left && at > start) left.role = 'content';
    }
    if (page.parent(at) === top()) return;
    const missing = ancestorsOf(page, at).filter((ancestor) => ancestor > top());
    for (const ancestor of missing.reverse()) append(ancestor, 'context');
  }

  for (const { start, end } of ranges) {
    for (let at = Math.max(start, 1); at <= end; at++) {
      if (page.kind(at) === 'close') continue;
      if (page.kind(at) === 'open' && isDropped(at)) {
        at = page.end(at);
        continue;
      }
      enter(at, start);
      append(at, 'content');
    }
  }
  assignFrames(page, root);
  return root;
}

/** The tree's elements, parents first. */
export function elementsOf(page: TagList, root: RegionNode): RegionNode[] {
  const elements: RegionNode[] = [];
  const visit = (node: RegionNode): void => {
    if (page.kind(node.index) !== 'open') return;
    elements.push(node);
    node.children.forEach(visit);
  };
  visit(root);
  return elements;
}

/** An element from elsewhere in the page, whole. */
export function subtreeOf(page: TagList, index: number): RegionNode {
  const children = page.kind(index) === 'open' ? childrenOf(page, index) : [];
  return { index, role: 'content', children: children.map((child) => subtreeOf(page, child)) };
}
