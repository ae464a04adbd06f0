/** The portal's host name for clients of the proxy. `.internal` is reserved, so no real site has it. */
export const PORTAL_HOST = 'subpage.internal';
