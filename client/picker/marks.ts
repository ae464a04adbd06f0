import type { Box } from '../../src/browser/layout/box.js';
import { make } from './dom.js';

export const CORNERS = ['nw', 'ne', 'sw', 'se'] as const;

/** Boxes on the screen, by what they stand for. */
export interface Scene {
  readonly hover: ReadonlyArray<Box | undefined>;
  readonly kept: ReadonlyArray<Box | undefined>;
  readonly current: ReadonlyArray<Box | undefined>;
  /** Take the pointer's events in place of what lies under them. */
  readonly shield: ReadonlyArray<Box | undefined>;
  readonly rect: ReadonlyArray<Box | undefined>;
}

export interface Marks {
  readonly element: HTMLElement;
  /** With `drawing`, the whole window is shielded, so that a finger draws and does not scroll. */
  show(scene: Scene, drawing: boolean): void;
}

function newMark(kind: string): HTMLElement {
  const handles = kind === 'rect' ? CORNERS.map((corner) => make('div', `handle ${corner}`)) : [];
  return make('div', `mark ${kind}`, ...handles);
}

/** Marks are moved, never replaced: a touch ends when the element that it began on is removed. */
export function createMarks(): Marks {
  const sheet = make('div', 'mark shield sheet');
  const layers = (['shield', 'current', 'kept', 'hover', 'rect'] as const).map((kind) => ({
    kind,
    layer: make('div', ''),
  }));
  return {
    element: make('div', '', sheet, ...layers.map(({ layer }) => layer)),
    show(scene, drawing) {
      sheet.hidden = !drawing;
      for (const { kind, layer } of layers) {
        while (layer.children.length < scene[kind].length) layer.append(newMark(kind));
        layer.childNodes.forEach((node, at) => {
          const box = scene[kind][at];
          (node as HTMLElement).style.cssText = box
            ? `left:${box.x}px;top:${box.y}px;width:${box.width}px;height:${box.height}px`
            : 'display:none';
        });
      }
    },
  };
}
