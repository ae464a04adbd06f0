import type { Block } from './layout.js';

/** Stands for a picture, so that a block of pictures differs from an empty one. */
const PICTURE = '\ufffc';

/** All that a document says, shown or hidden, less its white space: the same from a DOM as from a tag list. */
export interface Writing {
  readonly text: string;
  /** Where each block begins in `text`, and lastly its length. */
  readonly starts: readonly number[];
}

export function writingOf(blocks: readonly Block[]): Writing {
  const starts: number[] = [];
  let text = '';
  for (const block of blocks) {
    starts.push(text.length);
    text += block.name === 'img' ? PICTURE : (block.text?.replace(/\s+/g, '') ?? '');
  }
  starts.push(text.length);
  return { text, starts };
}
