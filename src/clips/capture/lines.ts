import { BLOCK_ELEMENTS, nameSet } from '../../html/elements.js';
import type { TagList } from '../../html/tag-list.js';
import type { RegionNode } from './region-tree.js';

const CELLS = nameSet('td th');
const PREFORMATTED = nameSet('pre listing xmp plaintext textarea');

/** The region's text, a line for each block. A table row is one line, with tabs between its cells. */
export function linesOf(page: TagList, root: RegionNode): string[] {
  function write({ index, children }: RegionNode, preformatted: boolean): string {
    if (page.kind(index) === 'text')
      return page.text(index).replace(preformatted ? /[^\S\n]+/g : /\s+/g, ' ');
    const name = page.name(index);
    const parts = children.map((child) => write(child, preformatted || PREFORMATTED.has(name)));
    // A row with several lines in a cell lays out a page. Any other is data, whatever blocks its cells hold.
    const isData = name === 'tr' && parts.every((cell) => !cell.trim().includes('\n'));
    const inside = isData ? parts.join('').replaceAll('\n', ' ') : parts.join('');
    const edge = CELLS.has(name) ? '\t' : BLOCK_ELEMENTS.has(name) ? '\n' : '';
    // Elements that touch are, as a rule, set apart by their style.
    return (edge || (page.kind(Math.max(index - 1, 0)) === 'close' ? ' ' : '')) + inside + edge;
  }

  return write(root, false)
    .split('\n')
    .map((line) => line.replace(/\s+/g, (gap) => (gap.includes('\t') ? '\t' : ' ')).trim())
    .filter((line) => line !== '');
}
