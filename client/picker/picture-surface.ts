import type { Point } from '../../src/browser/layout/box.js';
import { chooseAt } from '../../src/browser/layout/choose.js';
import type { Layout } from '../../src/browser/layout/layout.js';
import type { Surface } from './surface.js';

/** A screenshot, shown at any size, and the layout that was measured with it. */
export function pictureSurface(picture: HTMLImageElement, layout: Layout): Surface {
  function placement(): Point & { scale: number } {
    const { x, y, width } = picture.getBoundingClientRect();
    return { x, y, scale: width / layout.window.width };
  }

  function pointOf({ clientX, clientY }: MouseEvent): Point {
    const { x, y, scale } = placement();
    return { x: (clientX - x) / scale, y: (clientY - y) / scale };
  }

  return {
    layout: () => layout,
    windows: () => [window],
    covers: (event) => event.target === picture,
    pointOf,
    choiceAt: (event) => chooseAt(layout, pointOf(event)),
    boxOf: ({ blocks }, index) => blocks[index]?.box,
    toScreen(box) {
      const { x, y, scale } = placement();
      return {
        x: x + box.x * scale,
        y: y + box.y * scale,
        width: box.width * scale,
        height: box.height * scale,
      };
    },
    closedFrames: () => [],
  };
}
