/**
 * All that Subpage knows of sax-wasm. It is an XML tokenizer, so it is asked only for start tags, and each of
 * its readings is checked against the HTML standard before it is used. It is fed small windows that begin at a
 * start tag, and is ended after each: large writes lose events, its tag stack is quadratic, and a tag that
 * spans two writes is misread. Offsets are read straight from its memory, in the layout of its event ABI 1.
 */
import { isUtf8 } from 'node:buffer';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import {
  APOSTROPHE,
  EQUALS,
  endsName,
  GREATER_THAN,
  isSpace,
  QUESTION_MARK,
  QUOTATION_MARK,
  SOLIDUS,
  skipSpace,
} from './ascii.js';
import type { AttributeSpans } from './attribute-spans.js';
import { IntList } from './int-list.js';
import type { TagShape } from './scan.js';

/** Node has this global, and its types come only with the DOM's. */
declare const WebAssembly: {
  Module: new (code: Uint8Array) => object;
  Instance: new (module: object, imports: object) => { exports: SaxExports };
};

interface SaxExports {
  memory: { buffer: ArrayBuffer };
  parser(events: number): void;
  write(pointer: number, length: number): void;
  end(): void;
}

const OPEN_TAG_EVENT = 0x80;
const INPUT_POINTER = 4;
/** Offsets in 32-bit words within sax-wasm's records. */
const TAG = { nameLength: 1, attributes: 2, attributeCount: 3, start: 24, end: 26 };
const ATTRIBUTE = { nameStart: 10, nameEnd: 12, valueStart: 24, valueEnd: 26, type: 28, size: 34 };
const NO_VALUE = 0;

/** A reading is the tag's start, end, name end and attribute count, then four offsets for each attribute. */
const HEAD = 4;
const SPAN = 4;

const WINDOW = { least: 64, most: 8192 };

/** Appends the readings of bytes[start, end) to the list. */
type Lex = (bytes: Buffer, start: number, end: number, readings: IntList) => void;

function createLexer(): Lex {
  const code = readFileSync(createRequire(import.meta.url).resolve('sax-wasm/lib/sax-wasm.wasm'));
  const imports = { env: { event_listener_v1: onOpenTag } };
  const sax = new WebAssembly.Instance(new WebAssembly.Module(code), imports).exports;
  let words = new Int32Array(sax.memory.buffer);
  let input = new Uint8Array(sax.memory.buffer);
  let out = new IntList(0);
  let base = 0;
  sax.parser(OPEN_TAG_EVENT);

  function onOpenTag(_event: number, pointer: number): void {
    // Growing the memory empties every view of it.
    if (words.length === 0) words = new Int32Array(sax.memory.buffer);
    const tag = pointer >> 2;
    const count = words[tag + TAG.attributeCount] ?? 0;
    const start = base + (words[tag + TAG.start] ?? 0);
    let at = out.extend(HEAD + SPAN * count);
    out.set(at++, start);
    out.set(at++, base + (words[tag + TAG.end] ?? 0));
    out.set(at++, start + 1 + (words[tag + TAG.nameLength] ?? 0));
    out.set(at++, count);
    for (let from = (words[tag + TAG.attributes] ?? 0) >> 2; at < out.length; from += ATTRIBUTE.size) {
      const hasValue = ((words[from + ATTRIBUTE.type] ?? 0) & 0xff) !== NO_VALUE;
      out.set(at++, base + (words[from + ATTRIBUTE.nameStart] ?? 0));
      out.set(at++, base + (words[from + ATTRIBUTE.nameEnd] ?? 0));
      out.set(at++, hasValue ? base + (words[from + ATTRIBUTE.valueStart] ?? 0) : 0);
      out.set(at++, hasValue ? base + (words[from + ATTRIBUTE.valueEnd] ?? 0) : 0);
    }
  }

  return (bytes, start, end, readings) => {
    if (input.length === 0) input = new Uint8Array(sax.memory.buffer);
    const window = new Uint8Array(bytes.buffer, bytes.byteOffset + start, end - start);
    // After an invalid sequence it would swallow the bytes that follow, quotes and all.
    input.set(
      isUtf8(window) ? window : window.map((byte) => (byte < 0x80 ? byte : QUESTION_MARK)),
      INPUT_POINTER,
    );
    out = readings;
    base = start;
    sax.write(INPUT_POINTER, window.length);
    sax.end();
  };
}

/** It keeps nothing from one window to the next, so one instance serves every page of this thread. */
const lex = createLexer();

function isPlainName(bytes: Buffer, start: number, end: number): boolean {
  for (let at = start; at < end; at++) {
    const byte = bytes[at] ?? 0;
    if (byte <= GREATER_THAN && (endsName(byte) || byte === EQUALS)) return false;
  }
  return end > start;
}

/** The offset after an attribute that HTML reads just as sax-wasm did, or -1. */
function checkedEnd(bytes: Buffer, nameEnd: number, valueStart: number, valueEnd: number): number {
  if (valueStart === 0) return endsName(bytes[nameEnd]) ? nameEnd : -1;
  if (bytes[nameEnd] !== EQUALS || valueEnd < valueStart) return -1;
  const quote = bytes[nameEnd + 1];
  if (quote === QUOTATION_MARK || quote === APOSTROPHE) {
    return valueStart === nameEnd + 2 && bytes[valueEnd] === quote ? valueEnd + 1 : -1;
  }
  let at = nameEnd + 1;
  while (at <= valueEnd && !isSpace(bytes[at]) && bytes[at] !== GREATER_THAN) at++;
  return valueStart === nameEnd + 1 && at === valueEnd && at > valueStart ? at : -1;
}

/** sax-wasm's readings of one page's start tags, a window at a time. */
export class SaxReader {
  private readonly readings = new IntList(512);
  private next = 0;
  private windowStart = 0;
  /** The end of the last tag that was taken from the window. */
  private usedUntil = WINDOW.most;

  /** Reads the tag whose `<` is at `start`. When that fails, `spans` may hold some of its attributes. */
  read(bytes: Buffer, start: number, shape: TagShape, spans: AttributeSpans): boolean {
    if (!this.seek(start)) {
      this.lexWindow(bytes, start);
      if (!this.seek(start)) return false;
    }
    this.usedUntil = this.readings.get(this.next + 1);
    return this.take(bytes, start, shape, spans);
  }

  private seek(start: number): boolean {
    const { readings } = this;
    while (this.next < readings.length && readings.get(this.next) < start) {
      this.next += HEAD + SPAN * readings.get(this.next + 3);
    }
    return this.next < readings.length && readings.get(this.next) === start;
  }

  /** A window is at most twice what was used of the last, so markup that misleads sax-wasm stays linear. */
  private lexWindow(bytes: Buffer, start: number): void {
    const size = WINDOW.least + 2 * (this.usedUntil - this.windowStart);
    const limit = Math.min(bytes.length, start + WINDOW.most);
    let end = Math.min(limit, start + size);
    while (end < limit && bytes[end - 1] !== GREATER_THAN) end++;
    this.readings.length = 0;
    this.next = 0;
    this.windowStart = start;
    this.usedUntil = start;
    lex(bytes, start, end, this.readings);
  }

  private take(bytes: Buffer, start: number, shape: TagShape, spans: AttributeSpans): boolean {
    const { readings, next } = this;
    const end = readings.get(next + 1);
    let at = readings.get(next + 2);
    if (at >= end || !isPlainName(bytes, start + 1, at) || !endsName(bytes[at])) return false;
    shape.nameEnd = at;
    const last = next + HEAD + SPAN * readings.get(next + 3);
    for (let span = next + HEAD; span < last; span += SPAN) {
      const nameStart = readings.get(span);
      const nameEnd = readings.get(span + 1);
      if (skipSpace(bytes, at, end) !== nameStart || !isPlainName(bytes, nameStart, nameEnd)) return false;
      at = checkedEnd(bytes, nameEnd, readings.get(span + 2), readings.get(span + 3));
      if (at < 0) return false;
      spans.add(nameStart, nameEnd, readings.get(span + 2), readings.get(span + 3));
    }
    at = skipSpace(bytes, at, end);
    shape.selfClosing = bytes[at] === SOLIDUS;
    shape.end = end;
    return at + Number(shape.selfClosing) === end - 1 && bytes[end - 1] === GREATER_THAN;
  }
}
