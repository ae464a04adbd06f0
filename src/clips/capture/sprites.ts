/** Icons that a region draws with `<use href="sprite.svg#name">`. No browser follows that out of an archived file. */
import { sha256 } from '../../base/tokens.js';
import { parseHtml } from '../../html/parse.js';
import type { TagList } from '../../html/tag-list.js';
import { createUrls } from '../../matcher/excerpt/urls.js';
import type { FileFetcher } from './files.js';
import { markupOf } from './markup.js';
import { type RegionNode, subtreeOf } from './region-tree.js';

const MOST_SPRITES = 4;
const LONGEST_SPRITE = 2 ** 21;
const DRAWINGS = ['symbol', 'g', 'path', 'svg'];

export interface Icons {
  /** The id of the copy that each `use` draws, by tag-list index. */
  readonly ids: ReadonlyMap<number, string>;
  /** The copies, not yet sanitised. */
  readonly definitions: string;
}

interface Options {
  readonly base: string;
  readonly load: FileFetcher['text'];
}

async function openSprite(url: string, load: Options['load']): Promise<TagList | undefined> {
  const file = await load(url, 'utf-8');
  try {
    return file && file.text.length <= LONGEST_SPRITE ? parseHtml(file.text) : undefined;
  } catch {
    // Past the parser's limits. Like any file that fails, it is simply missing.
    return undefined;
  }
}

export async function copyIcons(
  page: TagList,
  elements: readonly RegionNode[],
  { base, load }: Options,
): Promise<Icons> {
  const sprites = new Map<string, TagList | undefined>();
  const copies = new Map<string, string>();
  const ids = new Map<number, string>();
  for (const { index } of elements.filter((each) => page.name(each.index) === 'use')) {
    const href = page.attribute(index, 'href') ?? page.attribute(index, 'xlink:href') ?? '#';
    const [file, name] = href.split('#');
    const url = file && name && URL.parse(file, base)?.href;
    if (!url) continue;
    if (!sprites.has(url) && sprites.size < MOST_SPRITES) sprites.set(url, await openSprite(url, load));
    const sprite = sprites.get(url);
    const id = `icon-${sha256(`${url}#${name}`).slice(0, 8)}`;
    if (sprite && !copies.has(id)) {
      const at = DRAWINGS.flatMap((tag) => sprite.named(tag)).find(
        (each) => sprite.attribute(each, 'id') === name,
      );
      const options = { page: sprite, urls: createUrls(sprite, url) };
      const own = (node: number): [string, string][] => (node === at ? [['id', id]] : []);
      copies.set(id, at === undefined ? '' : markupOf(subtreeOf(sprite, at), { ...options, own }));
    }
    ids.set(index, id);
  }
  return { ids, definitions: [...copies.values()].join('') };
}
