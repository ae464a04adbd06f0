/**
 * The styles of a region, freed from its page. Each selector is tried on the whole page, where siblings and
 * ancestors are still there. What matched is written out in cascade order under classes of equal weight, so
 * that the browser that shows the archive still settles `!important`, media queries and inheritance.
 */
import { setImmediate } from 'node:timers/promises';
import type { TagList } from '../../html/tag-list.js';
import { type Declaration, parseStyleAttribute } from './parse-sheet.js';
import type { RegionNode, Role } from './region-tree.js';
import { createSelectorMatcher, type Hit } from './selectors.js';
import type { StyleRule, StyleSheets } from './style-sheets.js';

const INHERITED =
  /^(--|font|color|background|list-style|line-height|(letter|word)-spacing|text-(align|transform|shadow)|white-space|word-(break|wrap)|overflow-wrap|hyphens|direction|quotes|counter-reset|tab-size|fill|stroke|box-sizing|border-(collapse|spacing))/;
const PLACEMENT =
  /^(position|inset|top|right|bottom|left|float|margin|transform|translate|opacity|visibility|((min|max)-)?(width|height)$)/;
const INLINE = Number.MAX_SAFE_INTEGER;
/** Matching gives way to other work this often. */
const SLICE_MS = 10;

export interface Cascade {
  readonly rules: readonly StyleRule[];
  /** By tag-list index. */
  readonly classes: ReadonlyMap<number, string>;
}

interface Match extends Hit {
  readonly rule: StyleRule;
  readonly layer: number;
}

function applies({ property, value }: Declaration, role: Role, pseudoElement: string): boolean {
  if (role === 'context') return pseudoElement === '' && INHERITED.test(property);
  if (role === 'content' || pseudoElement !== '') return true;
  if (property === 'display') return value !== 'none';
  return !PLACEMENT.test(property) || value === 'relative';
}

/** What an element says of its own style: old attributes, which any rule overrides, and then `style`. */
function ownStyles(page: TagList, at: number, base: string): Match[] {
  const hints = { 'background-color': page.attribute(at, 'bgcolor'), color: page.attribute(at, 'text') };
  const hinted = Object.entries(hints).map(([property, value]) =>
    value ? `${property}:${value.replace(/^[\da-f]{6}$/i, '#$&')};` : '',
  );
  const picture = page.attribute(at, 'background');
  if (picture) hinted.push(`background-image:url(${JSON.stringify(picture)})`);
  const styles = [
    [-1, hinted.join('')],
    [INLINE, page.attribute(at, 'style')],
  ] as const;
  return styles.flatMap(([layer, css]) => {
    if (!css) return [];
    const rule = { base, conditions: [], layer: '', selectors: '', declarations: parseStyleAttribute(css) };
    return { rule, layer, specificity: 0, pseudoElement: '', elements: [at] };
  });
}

interface Options {
  readonly page: TagList;
  readonly base: string;
  readonly elements: readonly RegionNode[];
  readonly sheets: StyleSheets;
  readonly signal: AbortSignal;
}

async function matchesInOrder({ page, base, elements, sheets, signal }: Options): Promise<Match[]> {
  const indexes = elements.map(({ index }) => index);
  const hitsOf = createSelectorMatcher(page, indexes);
  const matches = indexes.flatMap((at) => ownStyles(page, at, base));
  let sliceStart = performance.now();
  for (const rule of sheets.rules) {
    const layer = rule.layer === '' ? sheets.layers.length : sheets.layers.indexOf(rule.layer);
    if (rule.selectors !== '@font-face')
      for (const hit of hitsOf(rule.selectors)) matches.push({ ...hit, rule, layer });
    if (performance.now() - sliceStart < SLICE_MS) continue;
    await setImmediate(undefined, { signal });
    sliceStart = performance.now();
  }
  return matches.sort((a, b) => a.layer - b.layer || a.specificity - b.specificity);
}

export async function cascadeOf(options: Options): Promise<Cascade> {
  const { page, elements } = options;
  const matches = await matchesInOrder(options);
  const signatures = new Map<number, string>();
  for (const [position, match] of matches.entries()) {
    for (const at of match.elements) signatures.set(at, `${signatures.get(at) ?? ''} ${position}`);
  }

  // Elements that match the same rules share a class.
  const names = new Map<string, string>();
  const classes = new Map<number, string>();
  const targets = new Map<number, { role: Role; selector: string }>();
  for (const { index, role } of elements) {
    const signature = role + (signatures.get(index) ?? '');
    if (signature === role) continue;
    if (index === 0 || page.name(index) === 'body') {
      targets.set(index, { role: 'context', selector: page.name(index) });
      continue;
    }
    const name = names.get(signature) ?? `c${names.size}`;
    names.set(signature, name);
    classes.set(index, name);
    targets.set(index, { role, selector: `.${name}` });
  }

  const rules = matches.flatMap(({ rule, elements: matched, pseudoElement }) => {
    const reached = matched.flatMap((at) => targets.get(at) ?? []);
    return [...new Set(reached.map(({ role }) => role))].map((role) => {
      const selectors = reached
        .filter((each) => each.role === role)
        .map((each) => each.selector + pseudoElement);
      const declarations = rule.declarations.filter((each) => applies(each, role, pseudoElement));
      return { ...rule, selectors: [...new Set(selectors)].join(','), declarations };
    });
  });
  return { rules, classes };
}
