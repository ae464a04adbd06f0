import { parseHtml } from '../../html/parse.js';
import type { TagList } from '../../html/tag-list.js';
import { type Attributes, portableAttributes } from './attributes.js';
import type { Urls } from './urls.js';

/** An icon has fewer tags than this. */
const DRAWING_TAGS = 60;
/** A `noscript` that holds more than this is no stand-in for one image. */
const FALLBACK_LENGTH = 8192;

/** Icons are sized by style sheets. Without those, each would fill the width of the screen. */
export function sizeIcon(page: TagList, svg: number, attributes: Attributes): void {
  const isSized = ['width', 'height'].some((name) =>
    /^[\d.]+(px|r?em|ex|pt)?$/.test(attributes.get(name) ?? ''),
  );
  if (isSized || page.end(svg) - svg > DRAWING_TAGS) return;
  for (let at = svg; at < page.end(svg); at++) if (['text', 'image'].includes(page.name(at))) return;
  const [, , width = 1, height = 1] = (attributes.get('viewBox') ?? '')
    .trim()
    .split(/[\s,]+/)
    .map(Number);
  const ratio = width > 0 && height > 0 ? width / height : 1;
  attributes.set('width', `${Number((1.2 * ratio).toFixed(1))}em`).set('height', '1.2em');
}

function isPlaceholder(src: string | undefined): boolean {
  if (src === undefined) return true;
  return src.startsWith('data:')
    ? src.length < 400
    : /\b(spacer|blank|placeholder|transparent|1x1)\b/i.test(src);
}

/** The image that a `noscript` offers in place of one that a script would load; not a tracking pixel. */
function imageIn(page: TagList, noscript: number, urls: Urls): Attributes | undefined {
  const markup = page.text(noscript + 1);
  if (markup.length > FALLBACK_LENGTH || !/<img/i.test(markup)) return undefined;
  const fallback = parseHtml(markup);
  return fallback
    .named('img')
    .map((image) => portableAttributes(fallback, image, urls))
    .find((image) => image.has('src') && !/^[01]$/.test(image.get('width') ?? ''));
}

/** The nearest tag in one direction, past white space and the end of a `picture`. */
function tagBeside(page: TagList, node: number, step: number): number {
  let at = node + step;
  while (page.isBlank(at) || (page.kind(at) === 'close' && page.name(at) === 'picture')) at += step;
  return at;
}

/** The image to write for a `noscript`, unless the real one stands just before it. */
export function fallbackImage(page: TagList, noscript: number, urls: Urls): Attributes | undefined {
  const before = tagBeside(page, noscript, -1);
  const isShown =
    page.name(before) === 'img' && !isPlaceholder(portableAttributes(page, before, urls).get('src'));
  return isShown ? undefined : imageIn(page, noscript, urls);
}

/** Whether an `img` shows nothing, or only holds the place of the one in the `noscript` after it. */
export function isStandIn(page: TagList, image: number, attributes: Attributes, urls: Urls): boolean {
  if (!attributes.has('src') && !attributes.get('alt')) return true;
  const after = tagBeside(page, page.end(image), 1);
  return page.name(after) === 'noscript' && fallbackImage(page, after, urls) !== undefined;
}
