/**
 * Splits a page into tokens, as the HTML standard does.
 *
 * It exists because sax-wasm alone misreads most real pages: it has no raw text, drops white space, and loses
 * its place in comments and stray end tags. So the driver owns all that lies between start tags, and always
 * knows where the next one begins. There it takes sax-wasm's reading, if that is plain `name="value"` markup.
 *
 * It gives up on sax-wasm for a tag with odd spacing, stray quotes or slashes, or more than 8 KB, and scans
 * that tag itself. It reports no parse errors, and keeps no text of comments.
 */
import { TokenizerMode } from 'parse5';
import {
  EXCLAMATION_MARK,
  findByte,
  GREATER_THAN,
  INCOMPLETE,
  isLetter,
  LESS_THAN,
  QUESTION_MARK,
  SOLIDUS,
  spells,
} from './ascii.js';
import type { AttributeSpans } from './attribute-spans.js';
import { Names } from './names.js';
import { SaxReader } from './sax.js';
import { commentEnd, rawTextEnd, scanTag, scriptEnd, type TagShape } from './scan.js';
import type { Source } from './source.js';
import { feedCdata, feedText } from './text-tokens.js';
import type { TreeBuilder } from './tree-builder.js';

const CDATA_OPEN = '<![CDATA[';

/** The offset of the next `<` that is not mere text. */
function markupStart(bytes: Buffer, from: number): number {
  for (let at = findByte(bytes, LESS_THAN, from); at >= 0; at = findByte(bytes, LESS_THAN, at + 1)) {
    const next = bytes[at + 1];
    if (isLetter(next) || next === EXCLAMATION_MARK || next === QUESTION_MARK) return at;
    if (next === SOLIDUS && at + 2 < bytes.length) return at;
  }
  return INCOMPLETE;
}

export class Driver {
  startTags = 0;
  rescanned = 0;
  private readonly sax = new SaxReader();
  private readonly names = new Names();
  private readonly shape: TagShape = { nameEnd: 0, end: 0, selfClosing: false };
  private position = 0;
  private lastStartTag = '';
  /** An unfinished token is scanned again only when it has doubled, so tiny chunks stay linear. */
  private resumeAt = 0;
  private nextNull = INCOMPLETE;
  private searchedForNull = 0;

  constructor(
    private readonly source: Source,
    private readonly spans: AttributeSpans,
    private readonly builder: TreeBuilder,
  ) {}

  /** Hands the builder every token that the source now holds whole. */
  run({ isLast }: { isLast: boolean }): void {
    const { bytes } = this.source;
    if (!isLast && bytes.length < this.resumeAt) return;
    while (this.position < bytes.length) {
      const textEnd = this.textEnd(bytes);
      if (textEnd === INCOMPLETE && !isLast) break;
      this.text(bytes, textEnd === INCOMPLETE ? bytes.length : textEnd);
      if (textEnd === INCOMPLETE) break;
      this.builder.tokenizer.state = TokenizerMode.DATA;
      const end = this.markup(bytes, textEnd, isLast);
      if (end === INCOMPLETE) break;
      this.position = end;
    }
    this.resumeAt = 2 * bytes.length - this.position;
    if (isLast) this.builder.finish();
  }

  /** The tree builder says, by the last start tag, what kind of text follows. */
  private textEnd(bytes: Buffer): number {
    switch (this.builder.tokenizer.state) {
      case TokenizerMode.DATA:
        return markupStart(bytes, this.position);
      case TokenizerMode.SCRIPT_DATA:
        return scriptEnd(bytes, this.position);
      case TokenizerMode.PLAINTEXT:
        return INCOMPLETE;
      default:
        return rawTextEnd(bytes, this.position, this.lastStartTag);
    }
  }

  private text(bytes: Buffer, end: number): void {
    const start = this.position;
    if (start === end) return;
    if (this.nextNull < start && this.searchedForNull < end) {
      this.nextNull = bytes.indexOf(0, start);
      this.searchedForNull = this.nextNull < 0 ? bytes.length : this.nextNull;
    }
    feedText(this.builder, bytes, start, end, this.nextNull >= start && this.nextNull < end);
    this.position = end;
  }

  /** Each of these gives the offset after its token. A tag that the page ends in is dropped. */
  private markup(bytes: Buffer, start: number, isLast: boolean): number {
    const second = bytes[start + 1];
    if (isLetter(second)) return this.startTag(bytes, start);
    if (second === SOLIDUS && isLetter(bytes[start + 2])) return this.endTag(bytes, start);
    if (second === SOLIDUS && bytes[start + 2] === GREATER_THAN) return start + 3;
    const isCdata =
      this.builder.tokenizer.inForeignNode && bytes.toString('latin1', start, start + 9) === CDATA_OPEN;
    return isCdata ? this.cdata(bytes, start + CDATA_OPEN.length, isLast) : this.declaration(bytes, start);
  }

  private startTag(bytes: Buffer, start: number): number {
    const { shape, spans } = this;
    const firstSpan = spans.length;
    if (!this.sax.read(bytes, start, shape, spans)) {
      spans.truncate(firstSpan);
      if (!scanTag(bytes, start + 1, shape, spans)) {
        spans.truncate(firstSpan);
        return INCOMPLETE;
      }
      this.rescanned++;
    }
    this.startTags++;
    const name = this.names.at(bytes, start + 1, shape.nameEnd);
    this.lastStartTag = name.text;
    this.builder.startTag(name, start, firstSpan, shape.selfClosing);
    return shape.end;
  }

  private endTag(bytes: Buffer, start: number): number {
    if (!scanTag(bytes, start + 2, this.shape)) return INCOMPLETE;
    this.builder.endTag(this.names.at(bytes, start + 2, this.shape.nameEnd), start);
    return this.shape.end;
  }

  private cdata(bytes: Buffer, from: number, isLast: boolean): number {
    const closing = bytes.indexOf(']]>', from);
    if (closing < 0 && !isLast) return INCOMPLETE;
    feedCdata(this.builder, bytes, from, closing < 0 ? bytes.length : closing);
    return closing < 0 ? bytes.length : closing + 3;
  }

  /** A comment, a doctype, or anything else up to `>`, which counts as a comment. */
  private declaration(bytes: Buffer, start: number): number {
    const end = spells(bytes, start, '<!--')
      ? commentEnd(bytes, start)
      : findByte(bytes, GREATER_THAN, start + 2) + 1 || INCOMPLETE;
    if (end === INCOMPLETE) return end;
    if (spells(bytes, start, '<!doctype')) this.builder.doctype(start, end);
    else this.builder.comment();
    return end;
  }
}
