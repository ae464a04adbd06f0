/** A page, with one part of it picked out. */
export const LOGO = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32">
<rect width="32" height="32" rx="8" fill="#0f766e"/>
<path d="M8 8.5h16M8 13h9" stroke="#fff" stroke-opacity=".5" stroke-width="2.2" stroke-linecap="round"/>
<rect x="7" y="17" width="18" height="8" rx="2.2" fill="#fff"/>
</svg>`;
