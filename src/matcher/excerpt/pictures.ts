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

export function isPlaceholder(src: string | undefined): boolean {
  if (src === undefined) return true;
  return src.startsWith('data:')
    ? src.length < 400
    : /\b(spacer|blank|placeholder|transparent|1x1)\b/i.test(src);
}

/** The image that a `noscript` offers in place of one that a script would load; not a tracking pixel. */
export function fallbackImage(page: TagList, noscript: number, urls: Urls): Attributes | undefined {
  const markup = page.text(noscript + 1);
  if (markup.length > FALLBACK_LENGTH || !/<img/i.test(markup)) return undefined;
  const fallback = parseHtml(markup);
  return fallback
    .named('img')
    .map((image) => portableAttributes(fallback, image, urls))
    .find((image) => image.has('src') && !/^[01]$/.test(image.get('width') ?? ''));
}

/** The `img` just before a node, alone or in a `picture`. */
export function imageBefore(page: TagList, node: number): number | undefined {
  let at = node - 1;
  while (page.isBlank(at) || (page.kind(at) === 'close' && page.name(at) === 'picture')) at--;
  return page.name(at) === 'img' ? page.start(at) : undefined;
}
