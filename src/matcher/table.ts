/** Columns and blocks of cells: picked from a table, and found in it again by their headers and row labels. */
import { z } from 'zod';
import { SubpageError } from '../base/errors.js';
import { ancestorsOf, childrenOf, rangeOf, type TagList, type TagRange } from '../html/tag-list.js';
import { textOf } from '../html/text-buffer.js';
import { clip } from './digest.js';

const LONGEST_LABEL = 60;
/** Columns past this are not read, whatever `colspan` says. */
const WIDEST_TABLE = 256;
const OTHER_LABELS = 3;

export const cellsSchema = z
  .strictObject({
    columns: z.array(z.strictObject({ header: z.string(), at: z.int().min(0) })).min(1),
    width: z.int().min(1).describe('How many columns the table had.'),
    otherHeaders: z
      .array(z.string())
      .default([])
      .describe('The headers of the columns that were not picked.'),
    headers: z.boolean().describe('Whether the header rows are served.'),
    rows: z
      .strictObject({
        labels: z.array(z.string()).min(1),
        at: z.int().min(0),
        otherLabels: z.array(z.string()),
      })
      .optional()
      .describe('The rows of a block, by their first cells. Without it, every row is served.'),
  })
  .describe('The cells to serve, when the region is a table of which only some were picked.');

export type Cells = z.infer<typeof cellsSchema>;

/** A cell's open tag for each row and column. One that spans several stands in each. */
type Row = readonly (number | undefined)[];

interface Grid {
  readonly head: readonly Row[];
  readonly body: readonly Row[];
  readonly headers: readonly string[];
}

function childrenNamed(page: TagList, element: number, ...names: string[]): number[] {
  return childrenOf(page, element).filter((child) => names.includes(page.name(child)));
}

function labelOf(page: TagList, cell: number | undefined): string {
  return cell === undefined ? '' : clip(textOf(page, rangeOf(page, cell)), LONGEST_LABEL);
}

function rowsOf(page: TagList, section: number): Row[] {
  const spanOf = (cell: number, name: string): number =>
    Math.max(1, parseInt(page.attribute(cell, name) ?? '', 10) || 1);
  const hanging: { cell: number; until: number }[] = [];
  return childrenNamed(page, section, 'tr').map((tr, y) => {
    const row = Array.from(hanging, (above) => (above?.until > y ? above.cell : undefined));
    let x = 0;
    for (const cell of childrenNamed(page, tr, 'td', 'th')) {
      while (row[x] !== undefined) x++;
      const until = y + spanOf(cell, 'rowspan');
      for (const end = Math.min(WIDEST_TABLE, x + spanOf(cell, 'colspan')); x < end; x++) {
        row[x] = cell;
        hanging[x] = { cell, until };
      }
    }
    return row;
  });
}

function gridOf(page: TagList, table: number): Grid {
  const rows = childrenNamed(page, table, 'thead', 'tbody', 'tfoot').flatMap((section) =>
    rowsOf(page, section),
  );
  const isHeader = (cell: number | undefined): boolean =>
    cell === undefined || page.name(cell) === 'th' || page.name(page.parent(page.parent(cell))) === 'thead';
  // A corner cell is often a plain one.
  const isHead = (row: Row): boolean => row.slice(row.length > 1 ? 1 : 0).every(isHeader);
  const depth = Math.max(
    0,
    rows.findIndex((row) => !isHead(row)),
  );
  // With no header cells, the first row is the best name that a column has.
  const naming = rows.slice(0, depth || 1);
  const width = rows.reduce((most, row) => Math.max(most, row.length), 0);
  const headers = Array.from({ length: width }, (_, x) => {
    const cells = naming
      .filter((row, y) => y === naming.length - 1 || new Set(row).size > 1)
      .map((row) => row[x]);
    return [...new Set(cells)]
      .map((cell) => labelOf(page, cell))
      .join(' ')
      .trim();
  });
  return { head: rows.slice(0, depth), body: rows.slice(depth), headers };
}

/** Each row's label: its cell in the first column that is not empty throughout. */
function rowLabels(page: TagList, { body, headers }: Grid): string[] {
  const x = headers.findIndex((_, at) => body.some((row) => labelOf(page, row[at]) !== ''));
  return body.map((row) => labelOf(page, row[x]));
}

export function tableOf(page: TagList, cells: readonly number[]): number {
  const tables = new Set(
    cells.map((cell) => ancestorsOf(page, cell).find((at) => page.name(at) === 'table')),
  );
  const [table] = tables;
  if (table === undefined || tables.size > 1) {
    throw new SubpageError('bad-input', 'The cells of one region must all be in one table.');
  }
  return table;
}

export function describeCells(page: TagList, table: number, cells: readonly number[]): Cells {
  const grid = gridOf(page, table);
  const picked = new Set<number | undefined>(cells);
  const rows = [...grid.head, ...grid.body];
  const isOwn = (row: Row, x: number): boolean => row[x] !== row[x - 1] && row[x] !== row[x + 1];
  const columnsWhere = (test: (row: Row, x: number) => boolean): number[] =>
    [...grid.headers.keys()].filter((x) => rows.some((row) => picked.has(row[x]) && test(row, x)));
  const narrow = columnsWhere(isOwn);
  const xs = narrow.length > 0 ? narrow : columnsWhere(() => true);
  if (xs.length === 0)
    throw new SubpageError('bad-input', 'None of the picked parts is a cell of the table.');
  const isPicked = (row: Row): boolean => xs.some((x) => picked.has(row[x]));
  const isWhole = grid.body.every((row) => isPicked(row) || !xs.some((x) => isOwn(row, x)));
  const labels = rowLabels(page, grid);
  const labelsWhere = (wanted: boolean): string[] =>
    labels.filter((_, y) => isPicked(grid.body[y] ?? []) === wanted);
  const at = grid.body.findIndex(isPicked);
  return {
    columns: xs.map((x) => ({ header: grid.headers[x] ?? '', at: x })),
    width: grid.headers.length,
    otherHeaders: grid.headers.filter((_, x) => !xs.includes(x)),
    headers: grid.head.some(isPicked),
    ...(!isWhole &&
      at >= 0 && {
        rows: { labels: labelsWhere(true), at, otherLabels: labelsWhere(false).slice(0, OTHER_LABELS) },
      }),
  };
}

const plain = (label: string): string => label.toLowerCase().replace(/[^\p{L}\p{N}%]+/gu, '');

/** By its header; or, renamed, by its place, if the table is as wide and no other column has moved there. */
function findColumn(
  cells: Cells,
  { header, at }: Cells['columns'][number],
  headers: readonly string[],
): number[] {
  const same = [...headers.keys()].filter((x) => plain(headers[x] ?? '') === plain(header));
  if (same.length > 0)
    return same.sort((one, other) => Math.abs(one - at) - Math.abs(other - at)).slice(0, 1);
  const known = new Set([...cells.otherHeaders, ...cells.columns.map((column) => column.header)].map(plain));
  const fresh = [...headers.keys()].filter((x) => !known.has(plain(headers[x] ?? '')));
  const stem = (label = ''): string => plain(label).replace(/\d+/g, '');
  const akin = fresh.filter((x) => stem(header) !== '' && stem(headers[x]).startsWith(stem(header)));
  if (akin.length === 1) return akin;
  return headers.length === cells.width && fresh.includes(at) ? [at] : [];
}

/** By their labels; or by their place, where labels repeat or have all been replaced. */
function findRows(page: TagList, grid: Grid, rows: Cells['rows']): readonly Row[] {
  if (!rows) return grid.body;
  const labels = rowLabels(page, grid).map(plain);
  const wanted = new Set(rows.labels.map(plain));
  const others = new Set(rows.otherLabels.map(plain));
  const named = grid.body.filter((_, y) => wanted.has(labels[y] ?? ''));
  if (named.length > 0 && named.length <= rows.labels.length) return named;
  if (named.length === 0 && labels.some((label) => others.has(label))) return [];
  return grid.body.slice(rows.at, rows.at + rows.labels.length);
}

/** The picked cells of the largest table in a range, in page order. */
export function findCells(page: TagList, range: TagRange, cells: Cells): TagRange[] {
  const around = ancestorsOf(page, range.start).find((at) => page.name(at) === 'table');
  const [table = around] = page
    .named('table')
    .filter((at) => at >= range.start && at <= range.end)
    .sort((one, other) => page.end(other) - other - (page.end(one) - one));
  if (table === undefined) return [];
  const grid = gridOf(page, table);
  const xs = cells.columns.flatMap((column) => findColumn(cells, column, grid.headers));
  const body = findRows(page, grid, cells.rows);
  if (cells.rows && body.length === 0) return [];
  const rows = cells.headers ? [...grid.head, ...body] : body;
  const found = new Set(rows.flatMap((row) => xs.flatMap((x) => row[x] ?? [])));
  return [...found].sort((one, other) => one - other).map((cell) => rangeOf(page, cell));
}
