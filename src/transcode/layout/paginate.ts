/**
 * Cuts a tree of pieces into parts of at most a given size. It fills each part in turn, and cuts as high in
 * the tree as it can: between blocks, else between runs, else between words, else inside a word. The
 * elements around a cut are closed before it and opened again after it.
 */
import type { Markup, Part, Pen, Piece } from './piece.js';

/** What the deepest lists, tables and styles can take, with a character inside. */
export const LEAST_ROOM = 320;

/** What must fit after a heading, when its next block is too long to be moved along with it. */
const LEAST_FOLLOWING = 160;

interface Frame {
  readonly piece: Piece;
  /** The index of the child being placed. */
  child: number;
  wasOpened: boolean;
}

interface Sheet {
  readonly markup: Markup[];
  readonly marks: Set<string>;
}

function cut(pieces: readonly Piece[], budget: number, pen: Pen): Sheet[] {
  let sheet: Sheet = { markup: [], marks: new Set() };
  const sheets = [sheet];
  const frames: Frame[] = [];
  /** Frames are opened only when something is written in them, so that no part holds an empty element. */
  let opened = 0;
  let used = 0;

  const resumed = ({ piece, child }: Frame): Markup => piece.resume?.(child) ?? piece.open;
  const opening = (frame: Frame): Markup => (frame.wasOpened ? resumed(frame) : frame.piece.open);
  const cost = (some: readonly Frame[], open: (frame: Frame) => Markup): number =>
    some.reduce((sum, frame) => sum + pen.sizeOf(open(frame)) + pen.sizeOf(frame.piece.close), 0);
  const needed = (): number => used + cost(frames.slice(opened), opening);
  const room = (): number => budget - needed();
  const roomInNextPart = (): number => budget - cost(frames, opening);

  function emit({ open, close, children, mark }: Piece): void {
    if (mark) sheet.marks.add(mark);
    sheet.markup.push(open);
    children.forEach(emit);
    if (close) sheet.markup.push(close);
  }

  function write(piece: Piece): void {
    used = needed() + piece.size;
    for (const frame of frames.slice(opened)) {
      sheet.markup.push(opening(frame));
      if (frame.piece.mark) sheet.marks.add(frame.piece.mark);
      frame.wasOpened = true;
    }
    opened = frames.length;
    emit(piece);
  }

  function startPart(): void {
    if (used === 0) return;
    for (const frame of frames.slice(0, opened).reverse()) sheet.markup.push(frame.piece.close);
    sheet = { markup: [], marks: new Set() };
    sheets.push(sheet);
    [opened, used] = [0, 0];
  }

  function place(piece: Piece): void {
    if (piece.size > room() && piece.keep && piece.size <= roomInNextPart()) startPart();
    if (piece.size <= room()) {
      write(piece);
      return;
    }
    const left = roomInNextPart() - pen.sizeOf(piece.open) - pen.sizeOf(piece.close);
    // Only what has a stand-in can be of any size, and it must leave room for all that may be inside it.
    if (piece.whole || left < (piece.otherwise ? LEAST_ROOM : 1)) {
      for (const other of piece.otherwise?.() ?? piece.children) place(other);
      return;
    }
    const frame = { piece, child: 0, wasOpened: false };
    frames.push(frame);
    placeAll(piece.children, frame);
    frames.pop();
    if (opened > frames.length) sheet.markup.push(piece.close);
    opened = Math.min(opened, frames.length);
  }

  function placeAll(siblings: readonly Piece[], frame?: Frame): void {
    siblings.forEach((piece, index) => {
      if (frame) frame.child = index;
      const next = piece.leads ? siblings[index + 1] : undefined;
      if (next) {
        const movesWhole = next.keep && piece.size + next.size <= roomInNextPart();
        const wanted = piece.size + (movesWhole ? next.size : Math.min(next.size, LEAST_FOLLOWING));
        if (wanted > room() && !siblings[index - 1]?.leads) startPart();
      }
      place(piece);
    });
  }

  placeAll(pieces);
  return sheets;
}

/** The markup of each part, and the lines that it asked to have at its foot. */
export function paginate(
  pieces: readonly Piece[],
  budget: number,
  pen: Pen,
): Array<{ body: string; notes: string[] }> {
  const sheets = cut(pieces, budget, pen);
  const numbers = new Map(sheets.flatMap(({ marks }, index) => [...marks].map((mark) => [mark, index + 1])));
  return sheets.map(({ markup, marks }, index) => {
    const notes = new Set<string>();
    const part: Part = {
      number: index + 1,
      has: (mark) => marks.has(mark),
      numberOfPartWith: (mark) => numbers.get(mark),
      note: (line) => notes.add(line),
    };
    const body = markup.map((item) => (typeof item === 'string' ? item : item.write(part))).join('');
    return { body, notes: [...notes] };
  });
}
