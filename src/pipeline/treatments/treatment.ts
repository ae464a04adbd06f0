import type { SubpageError } from '../../base/errors.js';
import type { Whole } from '../../upstream/loaded.js';
import type { MediaKind } from '../media.js';
import type { Passage } from '../passage.js';
import type { PageSource } from '../visit.js';

/** What a treatment makes of an origin's body. */
export interface Product {
  /** Absent when the origin's body goes out as it is. */
  readonly content?: Content | undefined;
  readonly match?: string | undefined;
  /** In place of the origin's. */
  readonly status?: number | undefined;
  /** Made for this moment, so not to be cached by us or by the device. */
  readonly fleeting?: boolean | undefined;
  /** The limit that kept the body from being treated. */
  readonly refusal?: SubpageError | undefined;
}

export interface Content {
  readonly contentType: string;
  readonly body: Buffer;
  /** A page of our own making, to which the origin's security policy does not apply. */
  readonly ownPage?: boolean | undefined;
}

export interface Treatment {
  applies(passage: Passage, kind: MediaKind, status: number): boolean;
  /** All that the product depends on, apart from the body, the URL, the profile and the rule. */
  variant(passage: Passage): string;
  apply(passage: Passage, loaded: Whole, kind: MediaKind): Promise<Product>;
}

export function sourceOf({ url }: { url: URL }, { body, headers }: Whole): PageSource {
  return { bytes: body, contentType: headers['content-type'], url: url.href };
}

/** A page that we wrote. */
export function ownSource(html: string, url: string): PageSource {
  return { bytes: Buffer.from(html), contentType: 'text/html; charset=utf-8', url };
}

export function asBuffer(bytes: Uint8Array): Buffer {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
}
