import type { Box, Size } from './box.js';
import { gridOf } from './grid.js';
import { type Block, type CellArea, type Choice, lineageOf } from './layout.js';
import { type Writing, writingOf } from './writing.js';

export const MOST_PARTS = 8;
export const MOST_SAMPLES = 20;
export const SAMPLE_LENGTH = 8;
const GENERATIONS = 6;
const CLASSES = 3;

/** A block as one browser saw it, told briefly enough for a URL, and well enough to find it in another copy. */
export interface Sighting {
  readonly name: string;
  /** Its own id, classes and place, then those of its ancestors, which begin with `^`. */
  readonly marks: readonly string[];
  /** Of its writing. */
  readonly length: number;
  readonly samples: readonly string[];
}

export interface Part {
  readonly first: Sighting;
  /** Missing when the part is one block. */
  readonly last?: Sighting | undefined;
  /** With no `bottom` they run to the table's last row, however many it has by now. */
  readonly cells?: (Omit<CellArea, 'bottom'> & { readonly bottom?: number | undefined }) | undefined;
}

/** What the picker hands to the portal. Installed bookmarklets go on sending this version for ever. */
export interface Pointing {
  readonly version: 1;
  readonly url: string;
  readonly window: Size;
  readonly rect: Box;
  readonly parts: readonly Part[];
}

/** Gives the marks of any of these blocks. */
export function markerOf(blocks: readonly Block[]): (index: number) => string[] {
  const counts = new Map<string, number>();
  const places = blocks.map(({ parent, name }) => {
    const place = (counts.get(`${parent} ${name}`) ?? 0) + 1;
    counts.set(`${parent} ${name}`, place);
    return place;
  });
  return (index) => {
    const marks = lineageOf(blocks, index, GENERATIONS).flatMap((at, generation) => {
      const { name, id, classes = '' } = blocks[at] ?? {};
      const labels = classes
        .split(/\s+/)
        .filter(Boolean)
        .slice(0, CLASSES)
        .map((label) => `.${label}`);
      const own = [`${generation}:${name}:${places[at]}`, ...(id ? [`#${id}`] : []), ...labels];
      return own.map((mark) => `${generation > 0 ? '^' : ''}${mark}`.slice(0, 32));
    });
    return [...new Set(marks)];
  };
}

/** Where a block's writing begins and ends. */
export function stretchOf(blocks: readonly Block[], { starts }: Writing, index: number): [number, number] {
  return [starts[index] ?? 0, starts[(blocks[index]?.end ?? index) + 1] ?? 0];
}

function sight(blocks: readonly Block[], index: number): Sighting {
  const writing = writingOf(blocks);
  const text = writing.text.slice(...stretchOf(blocks, writing, index));
  const count = Math.min(MOST_SAMPLES, Math.ceil(text.length / SAMPLE_LENGTH));
  const stride = (text.length - SAMPLE_LENGTH) / Math.max(1, count - 1);
  const samples = Array.from({ length: count }, (_, at) => {
    const start = Math.round(at * stride);
    return text.slice(start, start + SAMPLE_LENGTH);
  });
  return { name: blocks[index]?.name ?? '', marks: markerOf(blocks)(index), length: text.length, samples };
}

export function partOf(blocks: readonly Block[], { first, last, cells }: Omit<Choice, 'layout'>): Part {
  const toTheEnd = cells?.bottom === gridOf(blocks, first).rows.length - 1;
  return {
    first: sight(blocks, first),
    last: last === first ? undefined : sight(blocks, last),
    cells: cells && { ...cells, bottom: toTheEnd ? undefined : cells.bottom },
  };
}
