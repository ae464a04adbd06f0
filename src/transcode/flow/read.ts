/** Reduces a tag list to a flow. */
import { BLOCK_ELEMENTS } from '../../html/elements.js';
import { childrenOf, rangeOf } from '../../html/tag-list.js';
import { textOf } from '../../html/text-buffer.js';
import type { Control } from '../forms/form.js';
import { repeatsLazyImage } from '../source/noscript.js';
import { BOXES, FRAMED, LISTS, ROLES, SKIPPED, STYLES } from './elements.js';
import { drawingText, type Embedding, imageOf, linkOf, standInFor, targetOf } from './embedded.js';
import type { Block, Link } from './flow.js';
import { readGrid } from './grid.js';
import { holdsMenus, listBlocks } from './list.js';
import { type Screen, tableBlocks } from './table.js';
import { createFlowWriter, type FlowWriter, oneLine, type Setting } from './writer.js';

export interface FlowOptions extends Embedding, Screen {
  isHidden(element: number): boolean;
  /** By the element in whose place each is shown. An element that maps to nothing is part of a control. */
  readonly controls: ReadonlyMap<number, Control | undefined>;
}

interface Place extends Setting {
  /** Lists and quotations around it. */
  readonly depth: number;
  readonly inMenu: boolean;
}

/** Deeper indents would leave no room on the screen, and more tags none in a small part. */
const MOST_DEPTH = 4;
const MOST_STYLES = 3;

export function readFlow(options: FlowOptions): Block[] {
  const { page, isHidden, controls } = options;
  const targets = new Set(page.named('a').map((link) => targetOf(options, link)));
  const anchored = new Set<string>();
  const shownLinks = new WeakSet<Link>();

  function blocksOf(nodes: readonly number[], place: Place): Block[] {
    const writer = createFlowWriter();
    for (const node of nodes) visit(node, place, writer);
    return writer.finish();
  }

  function placeInside(element: number, name: string, outer: Place): Place {
    let place = outer;
    const style = STYLES.get(name);
    const role = ROLES.get(name);
    if (style && place.role !== 'pre' && !place.styles.includes(style) && place.styles.length < MOST_STYLES) {
      place = { ...place, styles: [...place.styles, style] };
    }
    if (role && (place.role === 'line' || place.role === 'p')) place = { ...place, role };
    if (name === 'a' || name === 'area') place = { ...place, link: linkOf(options, element) ?? place.link };
    return holdsMenus(page, element, name) ? { ...place, inMenu: true } : place;
  }

  /** Those that this page links to, and those that other pages are likely to. */
  function addAnchor(element: number, name: string, place: Place, writer: FlowWriter): void {
    const given = name === 'a' ? page.attribute(element, 'name') : undefined;
    for (const id of [page.attribute(element, 'id'), given]) {
      if (!id || anchored.has(id) || !(targets.has(id) || id === given || /^h\d$/.test(name))) continue;
      anchored.add(id);
      writer.add({ type: 'anchor', id }, place);
    }
  }

  function standsApart(element: number, name: string): boolean {
    if (!BOXES.has(name) || page.kind(element - 1) !== 'close' || !BOXES.has(page.name(element - 1)))
      return false;
    if (name !== 'span') return true;
    const before = textOf(page, rangeOf(page, element - 1));
    return /\S[\p{Ll}\d:.,]\0\p{Lu}|\p{Ll}\p{Ll}\0\d/u.test(
      `${before.slice(-2)}\0${textOf(page, rangeOf(page, element)).slice(0, 1)}`,
    );
  }

  function addText(text: string, place: Place, writer: FlowWriter): void {
    if (place.link && text.trim()) shownLinks.add(place.link);
    writer.text(text, place);
  }

  /** Gives false for an element that has content of its own to visit. */
  function addLeaf(element: number, name: string, place: Place, writer: FlowWriter): boolean {
    if (controls.has(element)) {
      const control = controls.get(element);
      writer.space();
      if (control) writer.add({ type: 'control', control }, place);
      writer.space();
    } else if (name === 'br') {
      if (place.role === 'pre') writer.text('\n', place);
      else writer.add({ type: 'break' }, place);
    } else if (name === 'hr') writer.push([{ type: 'rule' }]);
    else if (name === 'img') {
      const image = imageOf(place.role === 'pre' ? { ...options, screen: undefined } : options, element);
      if (image) writer.add(image, place);
      if (image && place.link) shownLinks.add(place.link);
    } else if (name === 'svg' && !place.link) writer.text(drawingText(page, element), place);
    else if (FRAMED.has(name)) {
      const standIn = standInFor(options, element);
      if (!standIn) return true;
      writer.endParagraph();
      writer.text(standIn.text, { ...place, link: standIn.link });
      writer.endParagraph();
    } else return SKIPPED.has(name) || (name === 'noscript' && repeatsLazyImage(page, element));
    return true;
  }

  function structureOf(element: number, name: string, place: Place): Block[] | undefined {
    if (name === 'table') {
      const read = (cell: number): Block[] => blocksOf([cell], place);
      const isPresentation = /^(presentation|none)$/.test(page.attribute(element, 'role') ?? '');
      return tableBlocks(readGrid({ page, isHidden, read }, element), isPresentation, options);
    }
    if (place.depth >= MOST_DEPTH || !(LISTS.has(name) || name === 'blockquote')) return undefined;
    const inner = { ...place, depth: place.depth + 1 };
    if (LISTS.has(name)) return listBlocks(page, element, place.inMenu, (item) => blocksOf([item], inner));
    const blocks = blocksOf(childrenOf(page, element), inner);
    return blocks.length > 0 ? [{ type: 'quote', blocks }] : [];
  }

  /** A link that showed only an icon is named as it is for a screen reader. */
  function nameEmptyLink(element: number, place: Place, writer: FlowWriter): void {
    if (!place.link || place.link.target !== undefined || shownLinks.has(place.link)) return;
    const icon = childrenOf(page, element).find((child) => page.name(child) === 'svg');
    const names = ['aria-label', 'title', 'alt'].map((attribute) => page.attribute(element, attribute));
    const name = oneLine(names.find(Boolean) ?? (icon ? textOf(page, rangeOf(page, icon)) : undefined));
    if (name) addText(` ${name} `, place, writer);
  }

  function visit(node: number, outer: Place, writer: FlowWriter): void {
    if (page.kind(node) === 'text') {
      addText(page.text(node), outer, writer);
      return;
    }
    if (isHidden(node)) return;
    const name = page.name(node);
    addAnchor(node, name, outer, writer);
    if (addLeaf(node, name, outer, writer)) return;
    const place = placeInside(node, name, outer);
    const structure = structureOf(node, name, place);
    if (structure) {
      writer.push(structure);
      return;
    }
    const isBlock = BLOCK_ELEMENTS.has(name);
    if (isBlock) writer.endParagraph();
    else if (place.role !== 'pre' && !place.styles.includes('code') && standsApart(node, name))
      writer.space();
    if (name === 'q') writer.text('"', place);
    for (let child = node + 1; child < page.end(node); child = page.end(child) + 1)
      visit(child, place, writer);
    if (name === 'q') writer.text('"', place);
    if (place.link !== outer.link) nameEmptyLink(node, place, writer);
    if (isBlock) writer.endParagraph();
  }

  return blocksOf([0], { role: 'line', styles: [], depth: 0, inMenu: false });
}
