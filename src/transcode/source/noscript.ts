/** No script runs on a fitted page, so what a page offers in `noscript` is part of it. */
import { parseHtml } from '../../html/parse.js';
import { serialize } from '../../html/serialize.js';
import type { TagList } from '../../html/tag-list.js';
import { imageSourceOf } from './image-source.js';

/** The page with `noscript` read as markup. One that was parsed with `scripting: false` already is. */
export function withoutScripting(page: TagList): TagList {
  if (!page.scripting || page.named('noscript').length === 0) return page;
  return parseHtml((page.quirks ? '' : '<!DOCTYPE html>') + serialize(page), { scripting: false });
}

/** The open tag of the next element on one side, when only white space lies between. */
function neighbourOf(page: TagList, element: number, step: 1 | -1): number | undefined {
  let at = (step === 1 ? page.end(element) : element) + step;
  if (page.kind(at) === 'text' && page.isBlank(at)) at += step;
  return page.kind(at) === (step === 1 ? 'open' : 'close') ? page.start(at) : undefined;
}

/** The `img` of an element that holds one image and no text. */
function soleImageOf(page: TagList, element: number): number | undefined {
  let image: number | undefined;
  for (let at = element; at < page.end(element); at++) {
    if (page.kind(at) === 'text' && !page.isBlank(at)) return undefined;
    if (page.kind(at) !== 'open' || page.name(at) !== 'img') continue;
    if (image !== undefined) return undefined;
    image = at;
  }
  return image;
}

/** Whether a `noscript` only stands in for a lazy image beside it, whose address we can read ourselves. */
export function repeatsLazyImage(page: TagList, noscript: number): boolean {
  if (soleImageOf(page, noscript) === undefined) return false;
  return [neighbourOf(page, noscript, -1), neighbourOf(page, noscript, 1)].some((neighbour) => {
    if (neighbour === undefined || page.name(neighbour) === 'noscript') return false;
    const image = soleImageOf(page, neighbour);
    return image !== undefined && imageSourceOf(page, image, 1) !== undefined;
  });
}
