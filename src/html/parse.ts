import { TextDecoder } from '@exodus/bytes/encoding.js';
import { getEncoding } from 'encoding-sniffer/sniffer';
import { html, parse, type DefaultTreeAdapterTypes as Tree } from 'parse5';
import type { Limits } from '../base/limits.js';
import type { Attribute, NodeKind, TagList } from './tag-list.js';

export interface ParseOptions {
  limits?: Limits;
  /** False reads what `noscript` holds as markup, as a browser without scripts does. */
  scripting?: boolean;
}

export interface PageOptions extends ParseOptions {
  /** The `Content-Type` header that came with the page. */
  contentType?: string;
  /** Overrides all that the page declares. */
  charset?: string;
  /** For a page that declares none. */
  defaultCharset?: string;
}

export function parsePage(bytes: Uint8Array, options: PageOptions = {}): TagList {
  const charset = getEncoding(bytes, {
    maxBytes: 65536,
    userEncoding: options.charset,
    transportLayerEncodingLabel: /charset="?([^";\s]+)/i.exec(options.contentType ?? '')?.[1],
    defaultEncoding: options.defaultCharset,
  });
  return { ...parseHtml(new TextDecoder(charset).decode(bytes), options), charset };
}

export function parseHtml(text: string, { scripting = true }: ParseOptions = {}): TagList {
  const document = parse(text, { scriptingEnabled: scripting, sourceCodeLocationInfo: true });
  const nodes: { kind: NodeKind; node: Tree.ChildNode; parent: number; start: number; end: number }[] = [];
  function add(node: Tree.ChildNode, parent: number): void {
    const start = nodes.length;
    if (node.nodeName === '#text') nodes.push({ kind: 'text', node, parent, start, end: start });
    if (!('tagName' in node)) return;
    const open = { kind: 'open' as const, node, parent, start, end: start };
    nodes.push(open);
    for (const child of ('content' in node ? node.content : node).childNodes) add(child, start);
    open.end = nodes.length;
    nodes.push({ ...open, kind: 'close' });
  }
  for (const child of document.childNodes) add(child, -1);
  const element = (at: number): Tree.Element | undefined => {
    const node = nodes[at]?.node;
    return node && 'tagName' in node ? node : undefined;
  };
  const textAt = (at: number): string => {
    const node = nodes[at]?.node;
    return node && 'value' in node ? node.value : '';
  };
  const attributes = (at: number): Attribute[] =>
    (element(at)?.attrs ?? []).map(({ prefix, name, value }) => ({
      name: prefix ? `${prefix}:${name}` : name,
      value,
    }));
  return {
    length: nodes.length,
    charset: 'UTF-8',
    quirks: document.mode === html.DOCUMENT_MODE.QUIRKS,
    scripting,
    startTags: 0,
    rescanned: 0,
    kind: (at) => nodes[at]?.kind ?? 'text',
    name: (at) => element(at)?.tagName ?? '',
    parent: (at) => nodes[at]?.parent ?? -1,
    start: (at) => nodes[at]?.start ?? at,
    end: (at) => nodes[at]?.end ?? at,
    isForeign: (at) => (element(at)?.namespaceURI ?? html.NS.HTML) !== html.NS.HTML,
    text: textAt,
    isBlank: (at) => !/\S/.test(textAt(at)),
    attribute: (at, name) => attributes(at).find((attribute) => attribute.name === name)?.value,
    attributes,
    form: () => -1,
    line: (at) => nodes[at]?.node.sourceCodeLocation?.startLine ?? 1,
    named: (name) =>
      nodes.flatMap(({ kind }, at) => (kind === 'open' && element(at)?.tagName === name ? [at] : [])),
  };
}
