const URL_FUNCTION = /url\(\s*(?:"((?:[^"\\]|\\.)*)"|'((?:[^'\\]|\\.)*)'|([^\s"')]*))\s*\)/gi;

/** Gives each `url()` the address that `replace` returns, or makes it `none`. */
export function replaceUrls(css: string, replace: (url: string) => string | undefined): string {
  return css.replace(URL_FUNCTION, (_, double?: string, single?: string, bare?: string) => {
    const url = replace((double ?? single ?? bare ?? '').replace(/\\([^\da-f])/gi, '$1'));
    return url === undefined ? 'none' : `url("${url.replace(/["\\\n]/g, encodeURIComponent)}")`;
  });
}
