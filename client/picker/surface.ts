import type { Box, Point } from '../../src/browser/layout/box.js';
import type { Choice, Layout } from '../../src/browser/layout/layout.js';

/** What the user points at: the live page, or the server's picture of one. Places are the layout's. */
export interface Surface {
  layout(): Layout;
  /** The windows whose events are the picker's to take. */
  windows(): Window[];
  covers(event: Event): boolean;
  pointOf(event: MouseEvent): Point;
  choiceAt(event: MouseEvent): Choice | undefined;
  /** Where a block is now, which after scrolling may not be where it was measured. */
  boxOf(layout: Layout, index: number): Box | undefined;
  toScreen(box: Box): Box;
  /** Frames that would keep the pointer's events to themselves. */
  closedFrames(): Box[];
  /** The selected text, where text can be selected. */
  selection?(): Choice | undefined;
}
