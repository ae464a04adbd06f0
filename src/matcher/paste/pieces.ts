import { nameSet, SILENT_ELEMENTS } from '../../html/elements.js';
import type { TagList } from '../../html/tag-list.js';
import { keyOf } from './fold.js';

/**
 * `shown`: copied, unless a style sheet hides it. `doubtful`: the markup hints that it is not copied.
 * `hidden`: the markup says so. `label`: an attribute that some browsers copy, such as alt text.
 */
export type Presence = 'shown' | 'doubtful' | 'hidden' | 'label';

/** A text of the page. A browser copies it whole or not at all, except at the ends of the selection. */
export interface Piece {
  readonly node: number;
  readonly text: string;
  readonly key: string;
  readonly presence: Presence;
}

const NEVER_COPIED = nameSet(`${[...SILENT_ELEMENTS].join(' ')} head iframe noembed noframes`);
const SELDOM_COPIED = nameSet(
  'select datalist textarea button svg math rt rp video audio canvas object dialog details',
);
const HIDING_STYLE = /display\s*:\s*none|visibility\s*:\s*hidden/i;
const HIDING_CLASS =
  /hid(den|e)|sr-only|screen-?reader|invisible|offscreen|d-none|tooltip|dropdown|collapse/i;
const LABELS = ['alt', 'placeholder', 'data-label', 'data-title', 'data-th'];

function presenceOf(page: TagList, element: number, around: Presence): Presence {
  if (around === 'hidden') return around;
  let presence = SELDOM_COPIED.has(page.name(element)) ? 'doubtful' : around;
  if (page.name(element) === 'body' || element === 0) return presence;
  for (const { name, value } of page.attributes(element)) {
    if (name === 'hidden' || (name === 'style' && HIDING_STYLE.test(value))) return 'hidden';
    if (name === 'aria-hidden' || (name === 'class' && HIDING_CLASS.test(value))) presence = 'doubtful';
  }
  return presence;
}

function labelsOf(page: TagList, element: number): string[] {
  const name = page.name(element);
  if (name !== 'img' && name !== 'input' && name !== 'textarea' && name !== 'td') return [];
  const showsValue =
    name === 'input' && !/^(hidden|password|checkbox|radio)$/i.test(page.attribute(element, 'type') ?? '');
  return (showsValue ? ['value', ...LABELS] : LABELS).flatMap(
    (label) => page.attribute(element, label) ?? [],
  );
}

/** All that a browser might put on the clipboard, in page order. */
export function piecesOf(page: TagList): Piece[] {
  const pieces: Piece[] = [];
  const presences: Presence[] = [];
  function add(node: number, text: string, presence: Presence): void {
    const key = keyOf(text);
    if (key) pieces.push({ node, text, key, presence });
  }
  for (let at = 0; at < page.length; at++) {
    const kind = page.kind(at);
    const around = presences.at(-1) ?? 'shown';
    if (kind === 'close') presences.pop();
    else if (kind === 'text') add(at, page.text(at), around);
    else if (NEVER_COPIED.has(page.name(at))) at = page.end(at);
    else {
      presences.push(presenceOf(page, at, around));
      for (const label of labelsOf(page, at)) add(at, label, 'label');
    }
  }
  return pieces;
}
