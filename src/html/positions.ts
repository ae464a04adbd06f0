/** css-select counts an element's siblings afresh each time, which is quadratic in a long table. */
import { childrenOf, type TagList } from './tag-list.js';

type Pseudo = (element: { index: number }, formula?: string | null) => boolean;

const NAMED_FORMULAS: Readonly<Record<string, string>> = { odd: '2n+1', even: '2n' };

/** Whether a position, from 1, is An+B for some n from 0 up. The formula is known to be sound. */
function fits(position: number, formula: string): boolean {
  const compact = formula.toLowerCase().replace(/\s+/g, '');
  const [before = '', after] = (NAMED_FORMULAS[compact] ?? compact).split('n');
  if (after === undefined) return position === Number(before);
  const step = Number(/\d/.test(before) ? before : `${before}1`);
  const distance = position - Number(after);
  return distance === 0 || (distance % step === 0 && distance / step > 0);
}

/** `:nth-child` and `:nth-of-type` that count each family once. */
export function positionPseudos(page: TagList): Record<string, Pseudo> {
  function countingBy(groupOf: (element: number) => string): Pseudo {
    const positions = new Map([[0, 1]]);
    return ({ index }, formula) => {
      if (!positions.has(index)) {
        const counts = new Map<string, number>();
        for (const sibling of childrenOf(page, page.parent(index))) {
          if (page.kind(sibling) === 'text') continue;
          const position = (counts.get(groupOf(sibling)) ?? 0) + 1;
          counts.set(groupOf(sibling), position);
          positions.set(sibling, position);
        }
      }
      return fits(positions.get(index) ?? 0, formula ?? '');
    };
  }
  return { 'nth-child': countingBy(() => ''), 'nth-of-type': countingBy((element) => page.name(element)) };
}
