/** Finds pasted text in the server's copies of a page. */
import { SubpageError } from '../../base/errors.js';
import { escapeMarkup } from '../../base/escape.js';
import { parseHtml } from '../../html/parse.js';
import { serializeNode } from '../../html/serialize.js';
import type { TagList, TagRange } from '../../html/tag-list.js';
import { textOf } from '../../html/text-buffer.js';
import { findPasted, whyNotFound } from '../../matcher/paste/find-pasted.js';
import { type Copies, type Copy, plainIfGiven, WITHOUT_CHROMIUM } from './copies.js';

/** Less writing than this, with its figures blanked, could be anywhere. */
const LEAST_LETTERS = 12;

export interface Occurrences {
  readonly copy: Copy;
  readonly ranges: readonly TagRange[];
  /** The words are the same, but the figures are not. */
  readonly differs: boolean;
}

function withoutFigures(text: string): string {
  return text.replace(/[-+−]?\d+(?:[.,]\d+)*/g, '0');
}

/** Prices and times move on between the copying and the pasting. */
function findWithOtherFigures(page: TagList | undefined, text: string): TagRange[] {
  if (!page || !/\d/.test(text) || (text.match(/\p{L}/gu) ?? []).length < LEAST_LETTERS) return [];
  const nodes = Array.from({ length: page.length }, (_, at) =>
    page.kind(at) === 'text' ? escapeMarkup(withoutFigures(page.text(at))) : serializeNode(page, at),
  );
  const blanked = parseHtml((page.quirks ? '' : '<!doctype html>') + nodes.join(''));
  return blanked.length === page.length ? findPasted(blanked, withoutFigures(text)) : [];
}

function firstText(page: TagList | undefined, [range]: readonly TagRange[]): string | undefined {
  return page && range && textOf(page, range);
}

export async function findText(copies: Copies, text: string): Promise<Occurrences> {
  const plain = await plainIfGiven(copies);
  const exact = plain ? findPasted(plain.page, text) : [];
  if (plain && exact.length > 0) return { copy: plain, ranges: exact, differs: false };

  const near = findWithOtherFigures(plain?.page, text);
  const copy = await copies.drawn?.().catch((error) => (plain ? undefined : Promise.reject(error)));
  if (copy) {
    const same = findPasted(copy.page, text);
    const drawn = same.length > 0 ? same : findWithOtherFigures(copy.page, text);
    const served = firstText(copy.served, findWithOtherFigures(copy.served, text));
    if (drawn.length > 0 && (near.length === 0 || firstText(copy.page, drawn) !== served)) {
      return { copy, ranges: drawn, differs: same.length === 0 };
    }
  }
  if (plain && near.length > 0) return { copy: plain, ranges: near, differs: true };
  const page = (copy ?? plain)?.page;
  const why = page ? whyNotFound(page, text) : '';
  throw new SubpageError('invalid', copies.drawn ? why : `${why} ${WITHOUT_CHROMIUM}`);
}
