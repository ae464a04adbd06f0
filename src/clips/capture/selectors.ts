/** Which of a region's elements a style rule applies to, judged where they stand in the whole page. */
import { isTraversal, parse, type Selector, SelectorType, stringify } from 'css-what';
import { matcherFor } from '../../html/select.js';
import type { TagList } from '../../html/tag-list.js';

/** States that an archived page is never in. css-select knows `:hover` as such a state, but not these. */
const PASSING_STATES = /^(focus(-within|-visible)?|target|invalid|popover-open|fullscreen|modal)$/;
const KEPT_PSEUDO_ELEMENTS = /^(before|after|marker|first-letter|first-line|placeholder)$/;

const UPWARDS = new Set([SelectorType.Descendant, SelectorType.Child]);

export interface Hit {
  readonly specificity: number;
  /** Such as `::before`, or empty. */
  readonly pseudoElement: string;
  readonly elements: readonly number[];
}

function weight(token: Selector): number {
  if (token.type === SelectorType.Tag) return 1;
  if (token.type === SelectorType.Attribute) {
    return token.name === 'id' && token.ignoreCase === 'quirks' ? 1_000_000 : 1000;
  }
  if (token.type !== SelectorType.Pseudo || token.name === 'where') return 0;
  return Array.isArray(token.data) ? Math.max(...token.data.map(specificityOf)) : 1000;
}

function specificityOf(selector: readonly Selector[]): number {
  return selector.reduce((sum, token) => sum + weight(token), 0);
}

function atRest(token: Selector): Selector {
  if (token.type !== SelectorType.Pseudo) return token;
  if (Array.isArray(token.data)) return { ...token, data: token.data.map((inner) => inner.map(atRest)) };
  return PASSING_STATES.test(token.name) ? { ...token, name: 'hover' } : token;
}

/** A name that every match must have: most selectors are ruled out by it, without being compiled. */
function keyOf(token: Selector): string | undefined {
  if (token.type === SelectorType.Tag) return token.name.toLowerCase();
  if (token.type !== SelectorType.Attribute || token.ignoreCase !== 'quirks') return undefined;
  return `${token.name === 'id' ? '#' : '.'}${token.value.toLowerCase()}`;
}

/** `elements` includes all the ancestors of each. */
export function createSelectorMatcher(page: TagList, elements: readonly number[]): (list: string) => Hit[] {
  const byKey = new Map<string, number[]>();
  for (const at of elements) {
    const classes = page.attribute(at, 'class')?.split(/\s+/) ?? [];
    const keys = [page.name(at), `#${page.attribute(at, 'id') ?? ''}`, ...classes.map((name) => `.${name}`)];
    for (const key of new Set(keys.map((each) => each.toLowerCase()))) {
      const holders = byKey.get(key) ?? [];
      holders.push(at);
      byKey.set(key, holders);
    }
  }

  function candidatesFor(selector: readonly Selector[]): readonly number[] {
    let candidates = elements;
    let place: 'subject' | 'ancestor' | 'sibling' = 'subject';
    for (const token of selector.toReversed()) {
      if (isTraversal(token)) place = UPWARDS.has(token.type) ? 'ancestor' : 'sibling';
      const key = place === 'sibling' ? undefined : keyOf(token);
      const holders = key === undefined ? elements : byKey.get(key);
      if (!holders) return [];
      if (place === 'subject' && holders.length < candidates.length) candidates = holders;
    }
    return candidates;
  }

  function hitsOf(selector: Selector[]): Hit[] {
    const last = selector.at(-1);
    const pseudo = last?.type === SelectorType.PseudoElement ? last.name : undefined;
    if (pseudo && !KEPT_PSEUDO_ELEMENTS.test(pseudo)) return [];
    const tokens = pseudo
      ? selector.with(-1, { type: SelectorType.Pseudo, name: 'where', data: '*' })
      : selector;
    const candidates = candidatesFor(tokens);
    if (candidates.length === 0) return [];
    const matched = candidates.filter(matcherFor(page, stringify([tokens.map(atRest)])));
    if (matched.length === 0) return [];
    return [
      {
        specificity: specificityOf(tokens),
        pseudoElement: pseudo ? `::${pseudo}` : '',
        elements: matched,
      },
    ];
  }

  /** A selector that cannot be read applies to nothing, as in a browser. */
  function orNothing<Item>(read: () => Item[]): Item[] {
    try {
      return read();
    } catch {
      return [];
    }
  }

  return (list) => orNothing(() => parse(list)).flatMap((selector) => orNothing(() => hitsOf(selector)));
}
