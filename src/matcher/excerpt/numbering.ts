import { countBelow } from '../../html/sorted.js';
import { childrenOf, type TagList } from '../../html/tag-list.js';
import type { Attributes } from './attributes.js';

interface List {
  readonly items: number[];
  readonly numbers: number[];
  readonly step: number;
  /** The number that a browser will give to the next item written. */
  next: number;
}

/** Keeps the items of ordered lists at the numbers that they have on the full page. */
export interface Numbering {
  /** `from` is where writing goes on after the list's open tag. */
  openList(list: number, from: number, attributes: Attributes): void;
  openItem(item: number, attributes: Attributes): void;
}

export function createNumbering(page: TagList): Numbering {
  const lists = new Map<number, List>();

  function integer(element: number, name: string): number | undefined {
    const value = Number.parseInt(page.attribute(element, name) ?? '', 10);
    return Number.isNaN(value) ? undefined : value;
  }

  function count(list: number): List {
    const items = childrenOf(page, list).filter((child) => page.name(child) === 'li');
    const step = page.attribute(list, 'reversed') === undefined ? 1 : -1;
    let number = (integer(list, 'start') ?? (step > 0 ? 1 : items.length)) - step;
    const numbers = items.map((item) => {
      number = integer(item, 'value') ?? number + step;
      return number;
    });
    return { items, numbers, step, next: 1 };
  }

  return {
    openList(element, from, attributes) {
      const list = lists.get(element) ?? count(element);
      lists.set(element, list);
      list.next = list.numbers[countBelow(list.items, from)] ?? 1;
      if (list.next !== 1 || list.step < 0 || attributes.has('start'))
        attributes.set('start', `${list.next}`);
    },
    openItem(item, attributes) {
      const list = lists.get(page.parent(item));
      const number = list?.numbers[countBelow(list.items, item)];
      if (!list || number === undefined) return;
      if (number !== list.next) attributes.set('value', `${number}`);
      list.next = number + list.step;
    },
  };
}
