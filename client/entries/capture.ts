/** What the server's Chromium runs in each page, in a world of its own that the page's scripts cannot reach. */
import { measure } from '../page/measure.js';
import { quiet } from '../page/quiet.js';
import { serialize } from '../page/serialize.js';

/** JSON, or nothing when the page is longer than `longest`. */
function capture(longest: number): string | undefined {
  const html = serialize();
  if (html.length > longest) return undefined;
  return JSON.stringify({ html, layout: measure(window) });
}

Object.assign(globalThis, { capture, quiet });
