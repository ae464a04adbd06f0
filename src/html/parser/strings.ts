/** Turns spans of the source into the strings that the HTML standard's tokenizer would have built. */
import { decodeHTML, decodeHTMLAttribute } from 'entities/decode';

/** Raw text has no character references. */
export function decodeRaw(bytes: Buffer, start: number, end: number): string {
  const text = bytes.toString('utf8', start, end);
  return text.includes('\r') ? text.replace(/\r\n?/g, '\n') : text;
}

export function withoutNulls(text: string): string {
  return text.includes('\0') ? text.replaceAll('\0', '\ufffd') : text;
}

export function decodeText(bytes: Buffer, start: number, end: number): string {
  const text = decodeRaw(bytes, start, end);
  return text.includes('&') ? decodeHTML(text) : text;
}

export function decodeValue(bytes: Buffer, start: number, end: number): string {
  if (start === end) return '';
  const value = withoutNulls(decodeRaw(bytes, start, end));
  return value.includes('&') ? decodeHTMLAttribute(value) : value;
}

export function decodeName(bytes: Buffer, start: number, end: number): string {
  return withoutNulls(bytes.toString('utf8', start, end)).replace(/[A-Z]+/g, (upper) => upper.toLowerCase());
}
