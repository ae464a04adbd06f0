import { html } from 'parse5';
import { DEFAULT_LIMITS, type Limits } from '../base/limits.js';
import { AttributeSpans } from './parser/attribute-spans.js';
import { type CharsetOptions, createDecoder } from './parser/decoder.js';
import { Driver } from './parser/driver.js';
import { FlatList } from './parser/flat-list.js';
import { Source } from './parser/source.js';
import { Tree } from './parser/tree.js';
import { TreeBuilder } from './parser/tree-builder.js';
import type { TagList } from './tag-list.js';

export interface ParseOptions {
  limits?: Limits;
  /** False reads what `noscript` holds as markup, as a browser without scripts does. */
  scripting?: boolean;
}

export interface PageOptions extends ParseOptions, CharsetOptions {}

/** Builds a tag list as the bytes arrive. Chunks are kept, not copied, so they must not be changed. */
export interface PageParser {
  write(chunk: Uint8Array): void;
  end(chunk?: Uint8Array): TagList;
}

/** Any page loads, however ill-formed, unless it is over the limit on nesting or on nodes. */
export function createPageParser(options: PageOptions = {}): PageParser {
  const { limits = DEFAULT_LIMITS, scripting = true } = options;
  const decoder = createDecoder(options);
  const source = new Source();
  const spans = new AttributeSpans(source);
  const tree = new Tree(source, spans, limits);
  const builder = new TreeBuilder(tree, scripting);
  const driver = new Driver(source, spans, builder);

  function take(chunk: Uint8Array, isLast: boolean): void {
    source.append(decoder.decode(chunk, isLast));
    driver.run({ isLast });
  }

  return {
    write: (chunk) => take(chunk, false),
    end(chunk = new Uint8Array()) {
      take(chunk, true);
      return new FlatList(tree, builder.document, {
        charset: decoder.charset(),
        quirks: builder.adapter.mode === html.DOCUMENT_MODE.QUIRKS,
        scripting,
        startTags: driver.startTags,
        rescanned: driver.rescanned,
      });
    },
  };
}

export function parsePage(bytes: Uint8Array, options?: PageOptions): TagList {
  return createPageParser(options).end(bytes);
}

export function parseHtml(text: string, options?: ParseOptions): TagList {
  return parsePage(Buffer.from(text), { ...options, charset: 'utf-8' });
}
