/** What an archived region may hold. Nothing on these lists runs code or loads a file, but for `img` and `image`. */
import sanitizeHtml from 'sanitize-html';
import { nameSet } from '../../html/elements.js';

const ELEMENTS = nameSet(`
  a abbr address article aside b bdi bdo big blockquote br button caption center cite code col colgroup data dd
  del details dfn div dl dt em fieldset figcaption figure font footer h1 h2 h3 h4 h5 h6 header hgroup hr i img
  input ins kbd label legend li main mark menu meter nav nobr ol optgroup option output p picture pre progress
  q rp rt ruby s samp section select small span strike strong sub summary sup table tbody td textarea tfoot th
  thead time tr tt u ul var wbr
  svg circle clippath defs ellipse g image line lineargradient mask path polygon polyline radialgradient rect stop
  symbol text tspan use
  math mfrac mi mn mo mover mroot mrow mspace msqrt msub msubsup msup mtable mtd mtext mtr munder munderover`);

const ATTRIBUTES = nameSet(`
  align alt border checked class color colspan datetime dir disabled height hidden id label lang max min open
  placeholder reversed rowspan scope selected size span start title type valign value width
  cellpadding cellspacing clear face hspace noshade nowrap vspace data-*
  clip-path clip-rule cx cy d display dominant-baseline dx dy fill fill-opacity fill-rule font-family font-size
  font-weight gradienttransform gradientunits mask offset opacity points preserveaspectratio r rx ry stop-color
  stop-opacity stroke stroke-dasharray stroke-linecap stroke-linejoin stroke-opacity stroke-width text-anchor
  transform viewbox x x1 x2 y y1 y2`);

const IMAGE_SCHEMES = ['http', 'https', 'data'];

export const isKeptElement = (name: string): boolean => ELEMENTS.has(name);

/** `image` gives each picture's new address. One that has none shows its alternative text. */
export function sanitiseRegion(html: string, image: (url: string) => string | undefined): string {
  return sanitizeHtml(html, {
    allowedTags: [...ELEMENTS],
    allowedAttributes: { '*': [...ATTRIBUTES], a: ['href'], img: ['src'], image: ['href'], use: ['href'] },
    allowedSchemesByTag: { img: IMAGE_SCHEMES, image: IMAGE_SCHEMES },
    nonTextTags: ['script', 'style', 'annotation', 'desc', 'metadata'],
    transformTags: {
      img(tagName, { src, ...rest }) {
        const address = src ? image(src) : undefined;
        return { tagName, attribs: address ? { ...rest, src: address } : rest };
      },
      image(tagName, { href, 'xlink:href': xlink, ...rest }) {
        const source = href ?? xlink;
        const address = source ? image(source) : undefined;
        return { tagName, attribs: address ? { ...rest, href: address } : rest };
      },
      use(tagName, { href, 'xlink:href': xlink, ...rest }) {
        const target = href ?? xlink;
        return { tagName, attribs: target?.startsWith('#') ? { ...rest, href: target } : rest };
      },
    },
  });
}
