const STYLE = `
:root{color-scheme:light dark;--ink:#1c1e21;--paper:#fff;--link:#0b57d0;--line:#d5d9de;--tint:#f3f5f7}
@media (prefers-color-scheme:dark){:root{--ink:#e4e6e9;--paper:#16181b;--link:#8ab4f8;--line:#3b4048;--tint:#22262b}}
*{box-sizing:border-box}
html{-webkit-text-size-adjust:100%}
body{max-width:44rem;margin:0 auto;padding:.75rem 1rem 2rem;font:1.0625rem/1.5 system-ui,sans-serif;
color:var(--ink);background:var(--paper);overflow-wrap:break-word}
a{color:var(--link)}
h1,h2,h3,h4{margin:1.1em 0 .4em;line-height:1.25}
h1{font-size:1.5em}h2{font-size:1.25em}h3{font-size:1.1em}
img,video,svg,iframe,input,select,textarea,button,fieldset{max-width:100%}
img,video{height:auto}
svg:not([width]){width:1.25em;height:1.25em}
svg{vertical-align:middle}svg:not([fill]){fill:currentColor}
figure,dd{margin:.75em 0}figcaption{font-size:.9em}
ul,ol{padding-left:1.4em}
blockquote{margin:1em 0;padding-left:.9em;border-left:3px solid var(--line)}
pre,table,math[display=block]{display:block;max-width:100%;overflow-x:auto}
pre{padding:.6em;font-size:.85em;background:var(--tint)}
nobr{white-space:normal}
table{border-collapse:collapse;font-size:.94em}
th,td{padding:.35em .6em;border-bottom:1px solid var(--line);text-align:start;vertical-align:top}
th{background:var(--tint)}
hr{border:0;border-top:1px solid var(--line)}
fieldset{min-width:0}
input,select,textarea,button{font:inherit}
`;

/** Makes markup that has lost its own look readable on a narrow screen, light or dark. */
export const PHONE_HEAD = `<meta name="viewport" content="width=device-width, initial-scale=1"><style>${STYLE.replaceAll('\n', '')}</style>`;
