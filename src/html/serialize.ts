import { escapeMarkup } from '../base/escape.js';
import { nameSet, RAW_TEXT_ELEMENTS, VOID_ELEMENTS } from './elements.js';
import type { Attribute, TagList, TagRange } from './tag-list.js';

/** The parser drops a line feed that directly follows their start tag. */
const SWALLOWS_LINE_FEED = nameSet('pre textarea listing');

export function startTag(name: string, attributes: readonly Attribute[]): string {
  let tag = `<${name}`;
  for (const { name, value } of attributes) tag += ` ${name}="${escapeMarkup(value)}"`;
  return `${tag}>`;
}

/** Empty for a void element. */
export function endTag(page: TagList, index: number): string {
  const name = page.name(index);
  return VOID_ELEMENTS.has(name) && !page.isForeign(index) ? '' : `</${name}>`;
}

/** A text, with character references wherever it could be taken for markup. */
export function escapedText(page: TagList, index: number): string {
  const text = page.text(index);
  const isFirstLine = text.startsWith('\n') && page.kind(index - 1) === 'open';
  const escaped = text.replace(/[&<>]/g, escapeMarkup);
  return isFirstLine && SWALLOWS_LINE_FEED.has(page.name(index - 1)) ? `\n${escaped}` : escaped;
}

export function serializeNode(page: TagList, index: number): string {
  const kind = page.kind(index);
  if (kind === 'open') return startTag(page.name(index), page.attributes(index));
  if (kind === 'close') return endTag(page, index);
  const parent = page.parent(index);
  const name = page.isForeign(parent) ? '' : page.name(parent);
  const isRaw = RAW_TEXT_ELEMENTS.has(name) || (name === 'noscript' && page.scripting);
  return isRaw ? page.text(index) : escapedText(page, index);
}

/** The nodes of a range, or of the page, as they are: nothing is added, dropped or made safe. */
export function serialize(page: TagList, range: TagRange = { start: 0, end: page.length - 1 }): string {
  let html = '';
  for (let at = range.start; at <= range.end; at++) html += serializeNode(page, at);
  return html;
}
