import type { TagList } from '../../html/tag-list.js';
import type { UrlWriter } from '../links.js';
import type { PageOptions, WrittenPage } from '../page-options.js';
import { withoutScripting } from '../source/noscript.js';
import type { Allowance } from './allowed.js';
import { doctypeOf, writeHtml } from './write.js';

/** A region that has lost its own colours and widths can always be dark, and never wider than the screen. */
const PHONE_HEAD =
  '<style>table,math{display:block;overflow-x:auto}nobr{white-space:normal}fieldset{min-width:0}svg:not([width]){width:1.25em}' +
  '@media(prefers-color-scheme:dark){html{color-scheme:dark;background:#16181c;color:#e3e5e8}a[href]{color:#9cc0ff}}</style>';

function allowanceFor({ profile, kind, links }: PageOptions): Allowance | undefined {
  if (kind === 'region' && profile.markup === 'html5') return { look: 'none', fragment: false };
  return kind !== 'portal' && links?.gateway !== undefined ? { look: 'keep', fragment: false } : undefined;
}

/** A page for a browser that reads HTML5: one part, in UTF-8. */
export function modernPage(page: TagList, options: PageOptions, write: UrlWriter): WrittenPage {
  const { url, header, formFields, images = options.profile.images, siteCharset = page.charset } = options;
  const allowance = allowanceFor(options);
  const html = writeHtml(allowance ? withoutScripting(page) : page, {
    url,
    write,
    allowance,
    header,
    formFields,
    altTextOnly: images === 'off',
    formCharset: /^utf-/i.test(siteCharset) ? undefined : siteCharset,
    head: allowance?.look === 'none' ? PHONE_HEAD : '',
  });
  return { contentType: 'text/html; charset=utf-8', parts: [Buffer.from(doctypeOf(page) + html)] };
}
