/** The Content-Security-Policy of an archived version: it may load nothing, and run nothing. */
export const SELF_CONTAINED =
  "default-src 'none'; img-src data:; font-src data:; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'";
