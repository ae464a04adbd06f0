import { escapeMarkup } from '../../base/escape.js';

export interface RegionPageOptions {
  /** An excerpt's markup. */
  html: string;
  title: string;
  lang?: string;
  fullPageUrl: string;
  /** A sentence to show above the region, such as why it is an old copy. */
  notice?: string;
}

const BASE_STYLE =
  'body{font:1rem/1.5 system-ui,sans-serif;max-width:46rem;margin:0 auto;padding:.75rem 1rem;overflow-wrap:break-word}' +
  'main{display:block;overflow-x:auto}a[href]{color:#0b57d0}' +
  'body>footer{margin-top:1.5rem;padding-top:.5rem;border-top:1px solid #8886;font-size:.875rem}';

const DARK_STYLE =
  '@media(prefers-color-scheme:dark){html{color-scheme:dark;background:#16181c;color:#e3e5e8}a[href]{color:#9cc0ff}}';

/** Each rule is sent only with a region that has a use for it. */
const STYLES: readonly (readonly [RegExp, string])[] = [
  [
    /<h[1-6]/,
    'h1,h2,h3,h4{line-height:1.25;margin:1em 0 .4em}h1{font-size:1.6em}h2{font-size:1.3em}' +
      ':is(li,td,article) :is(h2,h3){font-size:1.1em;margin-top:.4em}',
  ],
  [
    /<(img|video|iframe)/,
    'img,video,iframe{max-width:100%;border:0}img,video{height:auto;vertical-align:middle}',
  ],
  [/<svg/, 'svg{max-width:100%;vertical-align:middle}svg:not([fill]){fill:currentColor}'],
  [
    /<table/,
    'table{border-collapse:collapse;margin:.5em 0}caption{font-weight:600}' +
      'td,th{border:1px solid #8886;padding:.3em .5em;vertical-align:top}th{background:#8882}' +
      '@media(max-width:30em){table{font-size:.875em}td,th{padding:.25em .35em}}',
  ],
  [/<pre/, 'pre{overflow-x:auto;padding:.6em;background:#8882;line-height:1.35}'],
  [/<[uo]l/, 'ul,ol{padding-inline-start:1.6em}li{margin:.25em 0}'],
  [/<d[dt]/, 'dt{font-weight:600}dd{margin:0 1em .5em}'],
  [/<blockquote/, 'blockquote{margin:1em 0;padding:0 .8em;border-inline-start:3px solid #8886}'],
  [/<fig/, 'figure{margin:1em 0}figcaption{font-size:.875em}'],
  [/<article/, 'article+article{margin-top:1em;padding-top:1em;border-top:1px solid #8884}'],
  [
    /<(input|select|textarea|button)/,
    'input,select,textarea,button{font:inherit;max-width:100%;box-sizing:border-box;margin:.15em 0}',
  ],
  [
    /sr-only|visually-?hidden/,
    '.sr-only,[class*=visually-hidden],.visuallyhidden{position:absolute;width:1px;height:1px;overflow:hidden;clip:rect(0,0,0,0)}',
  ],
];

/** Colours that an author chose for a white page may vanish on a dark one. */
const OWN_COLOURS = / (bg)?color="| style="[^"]*(color|background) *:/i;

/** A whole, small page around an excerpt. */
export function regionPage({ html, title, lang, fullPageUrl, notice }: RegionPageOptions): string {
  const rules = STYLES.filter(([use]) => use.test(html)).map(([, rule]) => rule);
  if (notice) rules.push('body>p{padding:.5em .75em;background:#fb03;border-radius:.3em}');
  if (!OWN_COLOURS.test(html)) rules.push(DARK_STYLE);
  return `<!DOCTYPE html>
<html${lang ? ` lang="${escapeMarkup(lang)}"` : ''}><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${escapeMarkup(title.trim() || URL.parse(fullPageUrl)?.host || 'Subpage')}</title>
<style>${BASE_STYLE}${rules.join('')}</style></head>
<body>${notice ? `<p role="status" lang="en">${escapeMarkup(notice)}</p>` : ''}<main>${html}</main>
<footer lang="en"><a href="${escapeMarkup(fullPageUrl)}">Full page</a></footer></body></html>
`;
}
