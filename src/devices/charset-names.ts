import { normalizeEncoding } from '@exodus/bytes/encoding.js';

/** Browsers know these, but markup in them is not a run of independent, ASCII-compatible characters. */
const UNWRITABLE = /^(utf-16|iso-2022|replacement|x-|iso-8859-8-i)/;

/**
 * The name under which we write the charset with this label, if we can write it. Browsers read ASCII and
 * Latin-1 as windows-1252, but a device that asks for one of those may well lack the rest.
 */
export function deviceCharsetNamed(label: string): string | undefined {
  const name = normalizeEncoding(label);
  if (!name || UNWRITABLE.test(name)) return undefined;
  if (name !== 'windows-1252' || label.includes('1252')) return name;
  return /ascii|ansi/i.test(label) ? 'us-ascii' : 'iso-8859-1';
}
