/** The bytes that give HTML its structure. */

const TAB = 0x09;
export const LINE_FEED = 0x0a;
const FORM_FEED = 0x0c;
export const CARRIAGE_RETURN = 0x0d;
const SPACE = 0x20;
export const EXCLAMATION_MARK = 0x21;
export const QUOTATION_MARK = 0x22;
export const AMPERSAND = 0x26;
export const APOSTROPHE = 0x27;
export const HYPHEN = 0x2d;
export const SOLIDUS = 0x2f;
export const LESS_THAN = 0x3c;
export const EQUALS = 0x3d;
export const GREATER_THAN = 0x3e;
export const QUESTION_MARK = 0x3f;

/** What a scan gives when the bytes end before the token does. */
export const INCOMPLETE = -1;

export function isSpace(byte: number | undefined): boolean {
  return (
    byte === SPACE || byte === LINE_FEED || byte === TAB || byte === CARRIAGE_RETURN || byte === FORM_FEED
  );
}

export function isLetter(byte: number | undefined): boolean {
  const lower = (byte ?? 0) | 0x20;
  return lower >= 0x61 && lower <= 0x7a;
}

export function endsName(byte: number | undefined): boolean {
  return byte === GREATER_THAN || byte === SOLIDUS || isSpace(byte);
}

export function skipSpace(bytes: Buffer, from: number, end: number): number {
  let at = from;
  while (at < end && isSpace(bytes[at])) at++;
  return at;
}

/** Whether `word`, which is lower-case ASCII, stands at `at` in any case. */
export function spells(bytes: Buffer, at: number, word: string): boolean {
  if (at + word.length > bytes.length) return false;
  for (let index = 0; index < word.length; index++) {
    const byte = bytes[at + index] ?? 0;
    if ((byte >= 0x41 && byte <= 0x5a ? byte | 0x20 : byte) !== word.charCodeAt(index)) return false;
  }
  return true;
}

/** The offset of the next such byte, or -1. A loop is quicker than the native search for the first few. */
export function findByte(bytes: Buffer, byte: number, from: number): number {
  const near = Math.min(from + 48, bytes.length);
  for (let at = from; at < near; at++) if (bytes[at] === byte) return at;
  return near < bytes.length ? bytes.indexOf(byte, near) : -1;
}
