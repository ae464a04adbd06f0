import { membersOf } from '../../src/browser/layout/grid.js';
import { type Choice, TEXT } from '../../src/browser/layout/layout.js';

const KINDS: ReadonlyArray<readonly [RegExp, string]> = [
  [/^table$/, 'Table'],
  [/^t(head|body|foot)$/, 'Rows'],
  [/^tr$/, 'Row'],
  [/^t[dh]$/, 'Cell'],
  [/^[oud]l$/, 'List'],
  [/^li$/, 'List item'],
  [/^h\d$/, 'Heading'],
  [/^p$/, 'Paragraph'],
  [/^a$/, 'Link'],
  [/^form$/, 'Form'],
  [/^(img|picture|svg|figure)$/, 'Picture'],
  [/^i?frame$/, 'Frame'],
  [/^(html|body)$/, 'Whole page'],
  [/^#text$/, 'Text'],
];

function kindOf(choice: Choice, members: readonly number[]): string {
  const { cells, layout, first } = choice;
  if (cells) return `${cells.left === cells.right ? 'Column' : 'Block'} of ${members.length} cells`;
  const name = layout.blocks[first]?.name ?? '';
  if (members.length > 1 && name !== TEXT) return `${members.length} blocks`;
  return KINDS.find(([names]) => names.test(name))?.[1] ?? 'Block';
}

/** What a choice is, in a person's words, and how it begins. */
export function captionOf(choice: Choice): { kind: string; opening: string } {
  const { blocks } = choice.layout;
  const members = membersOf(choice);
  const opening = members
    .flatMap((member) => blocks.slice(member, (blocks[member]?.end ?? member) + 1))
    .filter(({ text, ink }) => text && ink)
    .slice(0, 30)
    .map(({ text }) => text)
    .join(' ');
  return { kind: kindOf(choice, members), opening: opening.slice(0, 160) };
}
