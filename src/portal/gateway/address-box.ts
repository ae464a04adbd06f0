import { escapeMarkup } from '../../base/escape.js';

/** It stands in a foreign page, whose style sheet it must neither need nor obey. Small devices drop all this. */
const BAR = 'all:revert;display:flex;gap:6px;margin:0;padding:6px;background:#8882;grid-column:1/-1';
const CONTROL = 'all:revert;font:16px system-ui,sans-serif;padding:5px 10px;border-radius:6px';
const BOX = `${CONTROL};flex:1;min-width:0;border:1px solid #8888`;
const BUTTON = `${CONTROL};border:0;background:#0f766e;color:#fff`;

/** The form at the top of each page that the gateway serves. */
export function addressBox(prefix: string, { host, pathname }: URL): string {
  return (
    `<form action="${escapeMarkup(prefix)}" method="get" style="${BAR}">` +
    `<input type="text" name="url" inputmode="url" autocapitalize="none" aria-label="Address" placeholder="${escapeMarkup(host + pathname)}" style="${BOX}"> ` +
    `<input type="submit" value="Go" style="${BUTTON}"></form>`
  );
}
