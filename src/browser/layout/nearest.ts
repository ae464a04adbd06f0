import type { Box } from './box.js';
import { type Block, TEXT } from './layout.js';

/** A hand is this unsteady, in pixels, however small the rectangle. */
const TREMOR = 8;

/**
 * How far a box is from a drawn rectangle: the root mean square of the gaps between their edges. Each gap
 * counts as a share of the rectangle's side, since 40 pixels are a slip across a banner and two lines down it.
 */
export function distance(rect: Box, box: Box | undefined): number {
  if (!box) return Number.POSITIVE_INFINITY;
  const across = rect.width + TREMOR;
  const down = rect.height + TREMOR;
  const left = (box.x - rect.x) / across;
  const top = (box.y - rect.y) / down;
  const right = left + (box.width - rect.width) / across;
  const bottom = top + (box.height - rect.height) / down;
  return Math.sqrt((left * left + top * top + right * right + bottom * bottom) / 4);
}

/** People draw round a block's border when they can see one, and otherwise round what it shows. */
export function distanceTo(rect: Box, { box, ink }: Pick<Block, 'box' | 'ink'>): number {
  return Math.min(distance(rect, box), distance(rect, ink));
}

/** The element nearest a rectangle, of those that show something. */
export function nearestElement(blocks: readonly Block[], rect: Box): number | undefined {
  let nearest: number | undefined;
  let least = Number.POSITIVE_INFINITY;
  blocks.forEach((block, index) => {
    if (!block.ink || block.name === TEXT) return;
    // Wrappers share their ink, so their own boxes settle the tie.
    const far = distanceTo(rect, block) + distance(rect, block.box) / 1e4;
    if (far < least) [nearest, least] = [index, far];
  });
  return nearest;
}
