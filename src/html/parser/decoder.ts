import { TextDecoder } from '@exodus/bytes/encoding.js';
import { ResultType, Sniffer } from 'encoding-sniffer/sniffer';

export interface CharsetOptions {
  /** The `Content-Type` header that came with the page. */
  contentType?: string;
  /** Overrides the header and any `meta`. */
  charset?: string;
  /** For a page that declares none; windows-1252 unless given. */
  defaultCharset?: string;
}

/** Turns a page's bytes into UTF-8, holding them back until their encoding is known. */
export interface Decoder {
  decode(chunk: Uint8Array, isLast: boolean): Buffer;
  charset(): string;
}

const SNIFFED_BYTES = 64 * 1024;
const SNIFFED_AT_ONCE = 512;
const UTF8_BOM = Buffer.from('\ufeff');

export function createDecoder(options: CharsetOptions): Decoder {
  const sniffer = new Sniffer({
    maxBytes: SNIFFED_BYTES,
    userEncoding: options.charset,
    transportLayerEncodingLabel: /;\s*charset=["']?([^"';,\s]+)/i.exec(options.contentType ?? '')?.[1],
    defaultEncoding: options.defaultCharset,
  });
  let held: Uint8Array[] | undefined = [];
  let sniffed = 0;
  let legacy: InstanceType<typeof TextDecoder> | undefined;

  const isSettled = (): boolean =>
    sniffed >= SNIFFED_BYTES || (sniffed >= UTF8_BOM.length && sniffer.resultType <= ResultType.META_TAG);

  function convert(bytes: Uint8Array, isLast: boolean): Buffer {
    // Labels such as iso-2022-kr name encodings that browsers refuse, and show as one U+FFFD.
    if (sniffer.encoding === 'replacement') return Buffer.from(isLast ? '\ufffd' : '');
    if (sniffer.encoding !== 'UTF-8') {
      legacy ??= new TextDecoder(sniffer.encoding);
      return Buffer.from(legacy.decode(bytes, { stream: !isLast }));
    }
    return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  }

  return {
    charset: () => sniffer.encoding,
    decode(chunk, isLast) {
      if (!held) return convert(chunk, isLast);
      for (let at = 0; at < chunk.length && !isSettled(); at += SNIFFED_AT_ONCE) {
        const part = chunk.subarray(at, at + SNIFFED_AT_ONCE);
        sniffer.write(part);
        sniffed += part.length;
      }
      held.push(chunk);
      if (!isSettled() && !isLast) return Buffer.alloc(0);
      const bytes = held.length > 1 ? Buffer.concat(held) : chunk;
      held = undefined;
      const hasBom = sniffer.encoding === 'UTF-8' && UTF8_BOM.equals(bytes.subarray(0, UTF8_BOM.length));
      return convert(hasBom ? bytes.subarray(UTF8_BOM.length) : bytes, isLast);
    },
  };
}
