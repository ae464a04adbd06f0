import { type Box, between, moved, type Point } from '../../src/browser/layout/box.js';
import type { Choice } from '../../src/browser/layout/layout.js';
import type { Draft } from './draft.js';
import { CORNERS } from './marks.js';
import type { Surface } from './surface.js';

/** A press that strays fewer pixels than this is a click. */
const CLICK_SLOP = 6;

/** A drag this near the window's top or bottom scrolls it. */
const EDGE = 24;

interface Drag {
  readonly start: PointerEvent;
  /** What a click there would choose. */
  readonly choice: Choice | undefined;
  readonly shape: (to: Point) => Box;
  moving: boolean;
}

/** A press on a handle resizes the rectangle, one inside moves it, and any other draws a new one. */
function shaper(target: Element, from: Point, rect: Box | undefined): Drag['shape'] {
  const corner = CORNERS.find((each) => target.matches(`.handle.${each}`));
  if (rect && corner) {
    const fixed = {
      x: rect.x + (corner[1] === 'w' ? rect.width : 0),
      y: rect.y + (corner[0] === 'n' ? rect.height : 0),
    };
    return (to) => between(fixed, to);
  }
  if (rect && target.matches('.mark.rect')) return (to) => moved(rect, to.x - from.x, to.y - from.y);
  return (to) => between(from, to);
}

export interface Gestures {
  readonly dragging: boolean;
  /** Says whether the draft changed. */
  take(event: PointerEvent): boolean;
}

/** Turns presses and drags, of a mouse, pen or finger, into choices. */
export function createGestures(surface: Surface, draft: Draft): Gestures {
  let drag: Drag | undefined;

  function press(event: PointerEvent): void {
    const target = event.composedPath()[0] as Element;
    const shape = shaper(target, surface.pointOf(event), draft.rect);
    drag = { start: event, choice: surface.choiceAt(event), shape, moving: false };
    target.setPointerCapture(event.pointerId);
  }

  function move(event: PointerEvent, held: Drag): void {
    const { clientX, clientY, view } = event;
    if (!held.moving) {
      if (Math.hypot(clientX - held.start.clientX, clientY - held.start.clientY) < CLICK_SLOP) return;
      // A finger that moves on the page itself is scrolling.
      const onMark = (held.start.target as Element).localName === 'subpage-picker';
      if (event.pointerType === 'touch' && !onMark) return;
      if (held.start.shiftKey) draft.keep();
      held.moving = true;
    }
    if (view) view.scrollBy(0, clientY < EDGE ? -EDGE : clientY > view.innerHeight - EDGE ? EDGE : 0);
    draft.draw(held.shape(surface.pointOf(event)));
  }

  function release(event: PointerEvent, held: Drag): void {
    drag = undefined;
    if (held.moving || event.type === 'pointercancel') return;
    if (event.shiftKey) draft.keep();
    draft.choose(held.choice);
  }

  return {
    get dragging() {
      return drag !== undefined;
    },
    take(event) {
      if (!event.isPrimary) return false;
      if (event.type === 'pointerdown' && event.button === 0) press(event);
      else if (!drag) return false;
      else if (event.type === 'pointermove') move(event, drag);
      else release(event, drag);
      return true;
    },
  };
}
