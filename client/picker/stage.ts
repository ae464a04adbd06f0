import { make } from './dom.js';
import { styleSheet } from './styles.js';

/** A phone zooms out to fit a desktop page. The controls stay in sight, at a finger's size, at any zoom. */
function followZoom(stage: HTMLElement, screen: HTMLElement, signal: AbortSignal): void {
  const view = visualViewport;
  if (!view) return;
  const fit = (): void => {
    const { offsetLeft, offsetTop, width, height, scale } = view;
    stage.style.setProperty('--unzoom', String(1 / scale));
    screen.style.cssText = `left:${offsetLeft}px;top:${offsetTop}px;width:${width * scale}px;height:${height * scale}px`;
  };
  for (const type of ['resize', 'scroll']) view.addEventListener(type, fit, { signal });
  fit();
}

/** Above everything else, and inside any modal dialog, since all that is outside one is inert. */
export function mount(host: HTMLElement, marks: Element, toolbar: Element, signal: AbortSignal): void {
  const screen = make('div', 'screen', toolbar);
  const stage = make('div', '', marks, screen);
  const root = host.attachShadow({ mode: 'open' });
  root.adoptedStyleSheets = [styleSheet()];
  root.append(stage);
  followZoom(stage, screen, signal);
  host.popover = 'manual';
  (document.querySelector('dialog:modal') ?? document.documentElement).append(host);
  host.showPopover?.();
}
