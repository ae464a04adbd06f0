import { BLOCK_ELEMENTS, nameSet } from '../../html/elements.js';
import type { TagList } from '../../html/tag-list.js';
import type { RegionNode } from './region-tree.js';

const CELLS = nameSet('td th');
const PREFORMATTED = nameSet('pre listing xmp plaintext textarea');

/** The region's text, a line for each block. A table row is one line, with tabs between its cells. */
export function linesOf(page: TagList, root: RegionNode): string[] {
  const pieces: string[] = [];

  function write({ index, children }: RegionNode, preformatted: boolean): void {
    if (page.kind(index) === 'text') {
      pieces.push(page.text(index).replace(preformatted ? /[^\S\n]+/g : /\s+/g, ' '));
      return;
    }
    const name = page.name(index);
    const edge = CELLS.has(name) ? '\t' : BLOCK_ELEMENTS.has(name) ? '\n' : '';
    // Elements that touch are, as a rule, set apart by their style.
    pieces.push(edge || (page.kind(Math.max(index - 1, 0)) === 'close' ? ' ' : ''));
    for (const child of children) write(child, preformatted || PREFORMATTED.has(name));
    pieces.push(edge);
  }

  write(root, false);
  return pieces
    .join('')
    .split('\n')
    .map((line) => line.replace(/\s+/g, (gap) => (gap.includes('\t') ? '\t' : ' ')).trim())
    .filter((line) => line !== '');
}
