/** The fields that Subpage adds to a fitted form, and takes out again before the site sees it. */

/** Holds the charset in which the site expects the form. */
export const CHARSET_FIELD = 'subpage-charset';

/** WML posts every field, so a box that is not ticked is posted under this name. */
export const UNSET_FIELD = 'subpage-unset';
