/** Everything that a page or a style sheet points to, and the names that point into a page. */
import { parseSrcset } from 'srcset';
import { BLOCK_ELEMENTS, SILENT_ELEMENTS } from '../../html/elements.js';
import { baseUrlOf } from '../../html/metadata.js';
import type { TagList } from '../../html/tag-list.js';
import { collapseSpace } from '../../html/text-buffer.js';
import type { Reference, ReferenceKind } from '../target.js';

const POINTERS = new Map<string, readonly [ReferenceKind, ...attributes: string[]]>([
  ['a', ['link', 'href']],
  ['area', ['link', 'href']],
  ['frame', ['frame', 'src']],
  ['iframe', ['frame', 'src']],
  ['link', ['resource', 'href']],
  ['object', ['resource', 'data']],
  ['video', ['resource', 'src', 'poster']],
  ['img', ['resource', 'src', 'srcset']],
  ['source', ['resource', 'src', 'srcset']],
  ...['script', 'audio', 'track', 'embed', 'input'].map((name) => [name, ['resource', 'src']] as const),
  ...['body', 'table', 'td', 'th'].map((name) => [name, ['resource', 'background']] as const),
]);

/** These name a host or an endpoint, and nothing that a browser gets. */
const NOT_FETCHED = /\b(preconnect|dns-prefetch|pingback|profile)\b/i;
const REFRESH = /^\s*[\d.]+\s*[;,\s]\s*(?:url\s*=\s*)?['"]?([^'"]+)/i;

/** Nothing for `mailto:` and the like. What is no URL at all is kept, to be reported. */
function resolve(written: string, base: string): string | undefined {
  const url = URL.parse(written, base);
  if (!url) return written.trim();
  return url.protocol === 'http:' || url.protocol === 'https:' ? url.href : undefined;
}

function anchorOf(page: TagList, link: number, base: string): string {
  let text = '';
  let image: string | undefined;
  for (let at = link + 1; at < page.end(link); at += 1) {
    const name = page.name(at);
    if (name === '') text += page.text(at);
    else if (SILENT_ELEMENTS.has(name)) at = page.end(at);
    else if (BLOCK_ELEMENTS.has(name)) text += ' ';
    else if (name === 'img' && page.kind(at) === 'open') image ??= page.attribute(at, 'src');
  }
  const shown = collapseSpace(page.name(link) === 'area' ? (page.attribute(link, 'alt') ?? '') : text);
  return shown || (image ? (URL.parse(image, base)?.href ?? image) : '');
}

export async function styleReferences(css: string, base: string, line = 1, context = 'stylesheet') {
  const references: Reference[] = [];
  if (!/url\(|@import/i.test(css)) return references;
  const { parse, walk } = await import('css-tree');
  walk(parse(css, { positions: true, line, context }), function (node) {
    const rule = this.atrule?.name.toLowerCase();
    if (node.type !== 'Url' && !(node.type === 'String' && rule === 'import')) return;
    if (rule === 'namespace' || /^(#|$)/.test(node.value)) return;
    const destination = resolve(node.value, base);
    if (destination === undefined) return;
    references.push({ kind: 'resource', anchor: 'style', destination, line: node.loc?.start.line ?? line });
  });
  return references;
}

export async function readPage(
  page: TagList,
  url: string,
): Promise<{ ids: string[]; references: Reference[] }> {
  const base = baseUrlOf(page, url);
  const ids = new Set<string>();
  const references: Reference[] = [];
  const styles: [css: string, line: number, context?: string][] = [];

  function add(at: number, kind: ReferenceKind, written: string | undefined): void {
    const destination = written === undefined ? undefined : resolve(written, base);
    if (destination === undefined || (kind !== 'link' && !written?.trim())) return;
    const anchor = kind === 'link' ? anchorOf(page, at, base) : page.name(at);
    references.push({ kind, anchor, destination, line: page.line(at) });
  }

  for (let at = 0; at < page.length; at += 1) {
    if (page.kind(at) !== 'open') continue;
    const element = page.name(at);
    const pointer = POINTERS.get(element);
    for (const { name, value } of page.attributes(at)) {
      if (name === 'id' || (name === 'name' && element === 'a')) ids.add(value);
      else if (name === 'style') styles.push([value, page.line(at), 'declarationList']);
      else if (name === 'http-equiv' && value.toLowerCase() === 'refresh') {
        add(at, 'frame', REFRESH.exec(page.attribute(at, 'content') ?? '')?.[1]);
      } else if (pointer?.includes(name, 1)) {
        if (element === 'link' && NOT_FETCHED.test(page.attribute(at, 'rel') ?? '')) continue;
        const urls = name === 'srcset' ? parseSrcset(value).map((source) => source.url) : [value];
        for (const written of urls) add(at, pointer[0], written);
      }
    }
    if (element === 'style') styles.push([page.text(at + 1), page.line(at)]);
    if (element === 'template') at = page.end(at);
  }
  const styled = await Promise.all(styles.map(([css, ...where]) => styleReferences(css, base, ...where)));
  return { ids: [...ids], references: references.concat(styled.flat()) };
}
