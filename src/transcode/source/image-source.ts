/** The image that a browser would end up showing for an `img`, once the page's scripts had run. */
import type { TagList } from '../../html/tag-list.js';

export interface Candidate {
  readonly address: string;
  readonly descriptor: string;
}

/** Where the lazy-loading libraries keep the real address. */
const LAZY_SOURCES = [
  'data-src',
  'data-lazy-src',
  'data-original',
  'data-original-src',
  'data-lazy',
  'data-actualsrc',
  'data-delayed-url',
  'data-cfsrc',
  'data-echo',
];
const SOURCE_SETS = ['data-srcset', 'data-lazy-srcset', 'data-original-set', 'srcset'];

const PLACEHOLDER_FILE =
  /(^|[/_.-])(spacer|blank|pixel|placeholder|transparent|trans|clear|empty|loading|lazy|1x1|gr[ae]y)\.(gif|png|svg)($|\?)/i;
const IMAGE_FILE = /^[^\s{}"]+\.(jpe?g|png|gif|webp|avif|svg)($|[?#]\S*$)/i;

/** An embedded image with a shorter URL than this has next to no picture in it. */
const PLACEHOLDER_DATA_LENGTH = 400;

function isPlaceholder(address: string): boolean {
  if (address.startsWith('data:')) return address.length < PLACEHOLDER_DATA_LENGTH;
  return /^(#|about:blank|)$/.test(address) || PLACEHOLDER_FILE.test(address);
}

export function parseSourceSet(value: string): Candidate[] {
  const candidates: Candidate[] = [];
  const address = /[^\s,]\S*/g;
  for (let found = address.exec(value); found; found = address.exec(value)) {
    const start = address.lastIndex;
    const comma = found[0].endsWith(',') ? start : value.indexOf(',', start);
    address.lastIndex = comma < 0 ? value.length : comma;
    candidates.push({
      address: found[0].replace(/,$/, ''),
      descriptor: value.slice(start, address.lastIndex).trim(),
    });
  }
  return candidates;
}

/** The `src` that lazy loading would set, or else the one that is there. */
export function lazySourceOf(page: TagList, image: number): string | undefined {
  const attributes = page.attributes(image);
  const values = new Map(attributes.map(({ name, value }) => [name, value.trim()]));
  const source = values.get('src') ?? '';
  const isStandIn = isPlaceholder(source) || source.startsWith('data:');
  const lazy = LAZY_SOURCES.map((name) => values.get(name) ?? '').find(
    (value) => !isPlaceholder(value) && !/[{}]/.test(value) && (isStandIn || /[/.]/.test(value)),
  );
  if (lazy || !isPlaceholder(source)) return lazy ?? source;
  const guessed = attributes.find(({ name, value }) => name.startsWith('data-') && IMAGE_FILE.test(value));
  return guessed?.value ?? (source || undefined);
}

/** The `srcset` of an `img` or `source`, after lazy loading. */
export function sourceSetOf(page: TagList, element: number): Candidate[] {
  const value = SOURCE_SETS.map((name) => page.attribute(element, name)).find(Boolean);
  return parseSourceSet(value ?? '').filter(({ address }) => !isPlaceholder(address));
}

/** The narrowest that fills `width`, or else the widest. A density counts as that many screen widths. */
function bestOf(candidates: readonly Candidate[], width: number): string | undefined {
  const widthOf = ({ descriptor }: Candidate): number =>
    (Number.parseFloat(descriptor) || 1) * (/\dw/.test(descriptor) ? 1 : width);
  const ascending = candidates.toSorted((a, b) => widthOf(a) - widthOf(b));
  return (ascending.find((candidate) => widthOf(candidate) >= width) ?? ascending.at(-1))?.address;
}

function suitsScreen(media: string, width: number): boolean {
  const bounds = [...media.matchAll(/(min|max)-width\s*:\s*([\d.]+)(r?em)?/g)];
  const holds = ([, side, amount, em]: string[]): boolean => {
    const bound = Number(amount) * (em ? 16 : 1);
    return side === 'min' ? width >= bound : width <= bound;
  };
  return !/dark|print|resolution|pixel-ratio/.test(media) && bounds.every(holds);
}

/** The `source` elements of the `picture` around an image, back to any image before it. */
function sourcesFor(page: TagList, image: number): number[] {
  const parent = page.parent(image);
  if (page.name(parent) !== 'picture') return [];
  const sources: number[] = [];
  for (let at = image - 1; at > parent && page.name(at) !== 'img'; at--) {
    if (page.kind(at) === 'open' && page.name(at) === 'source') sources.push(at);
  }
  return sources.reverse();
}

/** For a screen `width` pixels wide. Nothing when there is only a placeholder. */
export function imageSourceOf(page: TagList, image: number, width: number): string | undefined {
  const sources = sourcesFor(page, image);
  const suitable = sources.filter(
    (source) =>
      /^$|jpeg|png|gif/.test(page.attribute(source, 'type') ?? '') &&
      suitsScreen(page.attribute(source, 'media') ?? '', width),
  );
  const firstOf = (elements: readonly number[]): string | undefined =>
    elements.map((element) => bestOf(sourceSetOf(page, element), width)).find(Boolean);

  const lazy = lazySourceOf(page, image);
  const plain = lazy && !/^(data:|#|about:)/.test(lazy) && !isPlaceholder(lazy) ? lazy : undefined;
  const own = sourceSetOf(page, image);
  const byDensity = own.every(({ descriptor }) => !/\dw/.test(descriptor));
  const candidates = plain && byDensity ? [...own, { address: plain, descriptor: '1x' }] : own;
  const embedded = lazy?.startsWith('data:') && !isPlaceholder(lazy) ? lazy : undefined;
  return firstOf(suitable) ?? bestOf(candidates, width) ?? firstOf(sources) ?? embedded;
}
