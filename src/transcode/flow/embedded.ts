/** Links, images, frames and media: the elements that point outside the page. */
import type { TagList } from '../../html/tag-list.js';
import { isHarmless, isWeb, resolveUrl, type UrlUse, type UrlWriter } from '../links.js';
import { imageSourceOf } from '../source/image-source.js';
import type { Content, Link } from './flow.js';
import { oneLine } from './writer.js';

export interface Embedding {
  readonly page: TagList;
  readonly url: string;
  readonly base: string;
  readonly write: UrlWriter;
  /** The largest image; absent when images are off. */
  readonly screen?: { readonly width: number; readonly height: number };
}

/** Spacers and tracking pixels are no larger than this, one way or the other. */
const SPACER_PIXELS = 2;

const KINDS: Readonly<Record<string, string>> = {
  iframe: 'Frame',
  frame: 'Frame',
  video: 'Video',
  audio: 'Audio',
};

function webAddress(
  { base, write }: Embedding,
  address: string | undefined,
  use: UrlUse,
): string | undefined {
  const url = resolveUrl(address || undefined, base);
  return url && isWeb(url) ? write(url, use) : undefined;
}

function pixelsOf(page: TagList, element: number, name: 'width' | 'height'): number | undefined {
  const [, digits] = /^\s*(\d+)(\.\d+)?(px)?\s*$/.exec(page.attribute(element, name) ?? '') ?? [];
  return digits === undefined ? undefined : Number(digits);
}

function isSpacer(page: TagList, element: number): boolean {
  return [pixelsOf(page, element, 'width'), pixelsOf(page, element, 'height')].some(
    (pixels) => pixels !== undefined && pixels <= SPACER_PIXELS,
  );
}

function decodedFragment(hash: string): string {
  try {
    return decodeURIComponent(hash.slice(1));
  } catch {
    return hash.slice(1);
  }
}

/** The id in this page to which a link leads, if it leads to one. */
export function targetOf({ page, url, base }: Embedding, element: number): string | undefined {
  const href = page.attribute(element, 'href');
  const link = href?.includes('#') ? resolveUrl(href, base) : undefined;
  return link?.hash && link.href.split('#')[0] === url.split('#')[0] ? decodedFragment(link.hash) : undefined;
}

export function linkOf(embedding: Embedding, element: number): Link | undefined {
  const address = embedding.page.attribute(element, 'href')?.trim();
  const url = address === '#' ? undefined : resolveUrl(address, embedding.base);
  const href = url && isHarmless(url, 'link') ? embedding.write(url, 'link') : undefined;
  return href === undefined ? undefined : { href, target: targetOf(embedding, element) };
}

/** The image, or its alt text where there is none to fetch: small devices do not know `data:` URLs. */
export function imageOf(embedding: Embedding, element: number): Content | undefined {
  const { page, screen } = embedding;
  const alt = oneLine(page.attribute(element, 'alt'));
  const address = screen && imageSourceOf(page, element, screen.width);
  const src = webAddress(embedding, address, 'image');
  const hasOwnSize = !isSpacer(page, element);
  if (!screen || !src || (!hasOwnSize && address === page.attribute(element, 'src')?.trim())) {
    return alt ? { type: 'text', text: `[${alt}]` } : undefined;
  }
  const width = hasOwnSize ? pixelsOf(page, element, 'width') : undefined;
  const height = hasOwnSize ? pixelsOf(page, element, 'height') : undefined;
  // One that has to shrink is shown at the size in which it arrives, so that it cannot be distorted.
  const fits = (width ?? 0) <= screen.width && (height ?? 0) <= screen.height;
  return fits && width ? { type: 'image', src, alt, width, height } : { type: 'image', src, alt };
}

/** What stands for an inline SVG that is a picture or a diagram. An icon gets nothing. */
export function drawingText(page: TagList, svg: number): string {
  const label = page.attribute(svg, 'role') === 'img' && oneLine(page.attribute(svg, 'aria-label'));
  if (label) return ` [${label}] `;
  for (let at = svg; at < page.end(svg); at++)
    if (page.kind(at) === 'open' && page.name(at) === 'text') return ' [Drawing] ';
  return '';
}

/** A link that stands in for a frame, a video or a sound. */
export function standInFor(embedding: Embedding, element: number): { text: string; link: Link } | undefined {
  const { page } = embedding;
  let address = page.attribute(element, 'data-src') ?? page.attribute(element, 'src');
  for (let at = element + 1; !address && at < page.end(element); at++) {
    if (page.kind(at) === 'open' && page.name(at) === 'source') address = page.attribute(at, 'src');
  }
  const href = isSpacer(page, element) ? undefined : webAddress(embedding, address, 'link');
  if (!href) return undefined;
  const name = oneLine(page.attribute(element, 'title') ?? page.attribute(element, 'name')).slice(0, 80);
  const label = oneLine(name) || resolveUrl(address, embedding.base)?.host;
  return { text: `[${KINDS[page.name(element)]}: ${label}]`, link: { href } };
}
