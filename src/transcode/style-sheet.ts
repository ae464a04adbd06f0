/** Rewrites the URLs in CSS token by token, so that whatever else it holds stays as it was written. */
import { tokenize, tokenTypes } from 'css-tree/tokenizer';
import { ident, string, url } from 'css-tree/utils';
import { isHarmless, type Links, resolveUrl, type UrlWriter, writeUrl } from './links.js';

/** `image` covers fonts and cursors too. Giving nothing drops the URL. */
type Rewrite = (address: string, use: 'image' | 'style') => string | undefined;

const NOWHERE = 'about:invalid';
const TAKES_URL_STRINGS = /^(url|src|image|(-webkit-)?image-set)$/;

/** Takes a whole sheet, or the declarations of a `style` attribute. */
export function rewriteStyleSheet(css: string, rewrite: Rewrite): string {
  if (!/[(@]/.test(css)) return css;
  const functions: string[] = [];
  let atRule = '';
  let written = '';
  let copied = 0;

  function replacementFor(type: number, token: string): string | undefined {
    const rewritten = (address: string): string =>
      address === '' || address.startsWith('#') || atRule === 'namespace'
        ? address
        : (rewrite(address, atRule === 'import' ? 'style' : 'image') ?? NOWHERE);
    if (type === tokenTypes.Url) return url.encode(rewritten(url.decode(token.replace(/^[^(]*/, 'url'))));
    if (type === tokenTypes.BadUrl) return `url(${NOWHERE})`;
    if (
      type === tokenTypes.String &&
      (atRule === 'import' || TAKES_URL_STRINGS.test(functions.at(-1) ?? ''))
    ) {
      return string.encode(rewritten(string.decode(token)));
    }
    // Old Internet Explorer runs this function's argument as script.
    return type === tokenTypes.Function && functions.at(-1) === 'expression' ? 'invalid(' : undefined;
  }

  tokenize(css, (type, start, end) => {
    if (type === tokenTypes.WhiteSpace || type === tokenTypes.Comment) return;
    const token = css.slice(start, end);
    if (type === tokenTypes.Function) functions.push(ident.decode(token.slice(0, -1)).toLowerCase());
    else if (type === tokenTypes.LeftParenthesis) functions.push('');
    else if (type === tokenTypes.RightParenthesis) functions.pop();
    const replacement = replacementFor(type, token);
    if (replacement !== undefined) {
      written += css.slice(copied, start) + replacement;
      copied = end;
      atRule = '';
    } else if (type === tokenTypes.AtKeyword) atRule = ident.decode(token.slice(1)).toLowerCase();
    else if (token === ';' || token === '{') atRule = '';
  });
  return written + css.slice(copied);
}

export function writeStyleUrls(css: string, base: string, write: UrlWriter): string {
  return rewriteStyleSheet(css, (address, use) => {
    const target = resolveUrl(address, base);
    return target && isHarmless(target, use) ? write(target, use) : undefined;
  });
}

/** For the sheet at `url`, on its way through the gateway or to a mapped site. */
export function fitStyleSheet(css: string, options: { url: string; links: Links }): string {
  return writeStyleUrls(css, options.url, (target) => writeUrl(target, options.links));
}
