/** Writes a region's rules as a style sheet, with the variables and fonts that they use and no others. */
import { replaceUrls } from './css-urls.js';
import type { Declaration } from './parse-sheet.js';
import type { StyleRule } from './style-sheets.js';

/** Ways to run code, or to name a file without `url()`. */
const UNSAFE = /^(behavior|-moz-binding):|expression\(|image-set\(/i;
const MOST_FONTS = 12;

function usedVariables(rules: readonly StyleRule[]): Set<string> {
  const values = new Map<string, string>();
  for (const { property, value } of rules.flatMap((rule) => rule.declarations)) {
    const key = property.startsWith('--') ? property : '';
    values.set(key, `${values.get(key) ?? ''} ${value}`);
  }
  const used = new Set(['']);
  for (const name of used)
    for (const [next] of values.get(name)?.matchAll(/--[^\s,()]+/g) ?? []) used.add(next);
  return used;
}

function inRange(range: string, codePoints: readonly number[]): boolean {
  const [from = '', to = from] = range.trim().slice('U+'.length).split('-');
  const [low, high] = [parseInt(from.replaceAll('?', '0'), 16), parseInt(to.replaceAll('?', 'f'), 16)];
  return codePoints.some((point) => point >= low && point <= high);
}

/** The faces that the rules name and the text needs, each with one file. */
function usedFonts(all: readonly StyleRule[], rules: readonly StyleRule[], text: string): StyleRule[] {
  const named = rules
    .flatMap((rule) => rule.declarations)
    .flatMap(({ property, value }) => (/^(font|--)/.test(property) ? value.toLowerCase() : []))
    .join(' ');
  const codePoints = [...new Set(text)].map((character) => character.codePointAt(0) ?? 0);
  return all.flatMap((face) => {
    if (face.selectors !== '@font-face') return [];
    const last = (name: string): string | undefined =>
      face.declarations.findLast((d) => d.property === name)?.value;
    const family = last('font-family')?.replace(/["']/g, '').toLowerCase();
    const isNeeded =
      last('unicode-range')
        ?.split(',')
        .some((range) => inRange(range, codePoints)) ?? true;
    const files = last('src')?.match(/url\([^)]*\)(\s*format\([^)]*\))?/gi) ?? [];
    const file = [/woff2/i, /woff/i, /ttf|otf|type/i]
      .map((kind) => files.find((each) => kind.test(each)))
      .find(Boolean);
    if (!family || !named.includes(family) || !isNeeded || !file) return [];
    const others = face.declarations.filter(({ property }) => property !== 'src');
    return { ...face, declarations: [...others, { property: 'src', value: file, important: false }] };
  });
}

/** `urls` are the absolute addresses of the files that `css` names. */
export function cssText(
  regionRules: readonly StyleRule[],
  { pageRules, text }: { pageRules: readonly StyleRule[]; text: string },
): { css: string; urls: string[] } {
  const variables = usedVariables(regionRules);
  const isKept = ({ property, value }: Declaration): boolean =>
    property.startsWith('--') ? variables.has(property) : !UNSAFE.test(`${property}:${value}`);
  const rules = regionRules.map((rule) => ({ ...rule, declarations: rule.declarations.filter(isKept) }));
  const urls = new Set<string>();

  function write({ selectors, declarations, conditions, base }: StyleRule): string {
    const block = declarations
      .map((d) => `${d.property}:${d.value}${d.important ? '!important' : ''}`)
      .join(';');
    const resolved = replaceUrls(block, (reference) => {
      if (/^(#|data:)/i.test(reference)) return reference;
      const url = reference === '' ? null : URL.parse(reference, base);
      if (!url || !/^https?:$/.test(url.protocol)) return undefined;
      urls.add(url.href);
      return url.href;
    });
    return conditions.reduceRight(
      (inner, condition) => `${condition}{${inner}}`,
      `${selectors}{${resolved}}`,
    );
  }

  const fonts = usedFonts(pageRules, rules, text).slice(0, MOST_FONTS);
  const css = [...rules.filter(({ declarations }) => declarations.length > 0), ...fonts]
    .map(write)
    .join('\n');
  return { css, urls: [...urls] };
}
