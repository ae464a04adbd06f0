import { childrenOf, type TagList } from '../../html/tag-list.js';
import { type Block, controlsIn, type Item, joined, paragraph, plainText, runsIn, textRun } from './flow.js';

const LONGEST_MENU_ENTRY = 40;

function integerIn(page: TagList, element: number, name: string): number | undefined {
  const value = page.attribute(element, name)?.trim() ?? '';
  return /^\d{1,6}$/.test(value) ? Number(value) : undefined;
}

function isMenuEntry({ blocks: [block, ...rest] }: Item): boolean {
  if (block?.type !== 'paragraph' || rest.length > 0 || controlsIn(block).length > 0) return false;
  return plainText(block.runs).length <= LONGEST_MENU_ENTRY;
}

const MENU_CLASS = /(^|[\s_-])(nav|navbar|navigation|(main|sub|top)?menu)($|[\s_-])/i;

export function holdsMenus(page: TagList, element: number, name: string): boolean {
  if (/^(nav|header|footer)$/.test(name) || page.attribute(element, 'role') === 'navigation') return true;
  return (name === 'ul' || name === 'div') && MENU_CLASS.test(page.attribute(element, 'class') ?? '');
}

/** A menu of short entries becomes one line, so that it does not fill the first screens of every page. */
export function listBlocks(
  page: TagList,
  list: number,
  inMenu: boolean,
  read: (node: number) => Block[],
): Block[] {
  const children = childrenOf(page, list);
  const isOrdered = page.name(list) === 'ol';
  const step = page.attribute(list, 'reversed') === undefined ? 1 : -1;
  let next =
    integerIn(page, list, 'start') ?? (step > 0 ? 1 : children.filter((at) => page.name(at) === 'li').length);
  const items: Array<{ number?: number; blocks: Block[] }> = [];
  for (const child of children) {
    const blocks = page.kind(child) === 'text' && page.isBlank(child) ? [] : read(child);
    if (blocks.length === 0) continue;
    const last = items.at(-1);
    // Old pages put a nested list beside its item, not inside it.
    if (last && /^[uo]l$/.test(page.name(child))) for (const block of blocks) last.blocks.push(block);
    else {
      const number = (page.name(child) === 'li' ? integerIn(page, child, 'value') : undefined) ?? next;
      items.push({ number: isOrdered ? Math.max(number, 0) : undefined, blocks });
      next = number + step;
    }
  }
  if (items.length === 0) return [];
  const isLinked = ({ blocks }: Item): boolean => blocks.flatMap(runsIn).some((run) => run.link);
  if (!inMenu || !items.every(isMenuEntry) || !items.some(isLinked)) return [{ type: 'list', items }];
  return [
    paragraph(
      'line',
      joined(
        items.map(({ blocks }) => blocks.flatMap(runsIn)),
        textRun(' | '),
      ),
    ),
  ];
}
