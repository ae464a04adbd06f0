/** What the HTML standard says of elements, by name. */

/** A set written as words with white space between them. */
export function nameSet(names: string): ReadonlySet<string> {
  return new Set(names.trim().split(/\s+/));
}

/** They have no content, and are written with no end tag. */
export const VOID_ELEMENTS = nameSet(
  'area base basefont bgsound br col embed frame hr img input keygen link meta param source track wbr',
);

/** Their text is not part of what the page says. */
export const SILENT_ELEMENTS = nameSet('script style noscript template');

/** Their text is written as it is, with no character references. */
export const RAW_TEXT_ELEMENTS = nameSet('script style xmp iframe noembed noframes plaintext');

/** A browser starts a new line or cell at each of their tags. */
export const BLOCK_ELEMENTS = nameSet(`
  address article aside blockquote body br caption center dd details dialog dir div dl dt fieldset figcaption
  figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr html legend li listing main menu nav ol optgroup
  option p plaintext pre search section summary table tbody td tfoot th thead tr ul xmp`);
