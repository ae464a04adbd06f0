/** The elements and attributes that survive sanitising. */
import { nameSet } from '../../html/elements.js';
import type { Attribute, TagList } from '../../html/tag-list.js';

/** `keep`: style sheets stay. `inline`: style attributes alone. `none`: the look is the host page's. */
export type Look = 'keep' | 'inline' | 'none';

export interface Allowance {
  readonly look: Look;
  /** Whether the markup goes inside a page of ours, whose ids, forms and head it must not reach. */
  readonly fragment: boolean;
}

const HTML = nameSet(`
  a abbr acronym address area article aside audio b bdi bdo big blockquote br button caption center cite code
  col colgroup data datalist dd del details dfn dialog dir div dl dt em fieldset figcaption figure font footer
  form h1 h2 h3 h4 h5 h6 header hgroup hr i iframe img input ins kbd label legend li main map mark menu meter
  nav nobr ol optgroup option output p picture pre progress q rb rp rt ruby s samp search section select small
  source span strike strong sub summary sup table tbody td textarea tfoot th thead time tr track tt u ul var
  video wbr`);
const DOCUMENT = nameSet('html head title meta body frameset frame');
const SVG_AND_MATHML = nameSet(`
  svg a circle clipPath defs desc ellipse filter g image line linearGradient marker mask path pattern polygon
  polyline radialGradient rect stop switch symbol text textPath title tspan use feBlend feColorMatrix
  feComposite feDropShadow feFlood feGaussianBlur feMerge feMergeNode feMorphology feOffset
  math menclose merror mfenced mfrac mi mmultiscripts mn mo mover mpadded mphantom mprescripts mroot mrow ms
  mspace msqrt mstyle msub msubsup msup mtable mtd mtext mtr munder munderover none semantics`);
const DROPPED_WHOLE = nameSet('script template noembed noframes title meta link style frame');
const META_NAMES = /^(description|robots|viewport|color-scheme)$/;
const CUSTOM_ELEMENT = /^[a-z][a-z0-9]*-[a-z0-9-]*$/;

const ATTRIBUTES = nameSet(`
  abbr accept accept-charset action alt autocomplete checked cite cols colspan content controls coords datetime
  dir disabled download enctype for formaction formenctype formmethod headers height hidden high href hreflang
  http-equiv inputmode kind label lang list loading loop low max maxlength media method min minlength multiple
  muted name novalidate open optimum pattern placeholder poster readonly rel required reversed role rows
  rowspan scope selected shape size sizes span src srclang srcset start step summary title type usemap value
  width wrap allowfullscreen`);
const PRESENTATION = nameSet(`
  style align alink background bgcolor border bordercolor cellpadding cellspacing clear color compact face
  frameborder hspace link marginheight marginwidth noresize noshade nowrap scrolling text valign vlink vspace`);
const SIZED_BY_CONTENT = nameSet('img svg video source input select');
const CONTROLS = nameSet('input select textarea button map');

function isWanted(page: TagList, element: number, { look, fragment }: Allowance): boolean {
  const name = page.name(element);
  // Around markup with no look of its own, the head is ours.
  if (name === 'style')
    return look === 'keep' || (look === 'none' && !fragment && page.name(page.parent(element)) === 'head');
  if (page.isForeign(element)) return SVG_AND_MATHML.has(name);
  if (name === 'link') {
    return look === 'keep' && /(^|\s)(stylesheet|icon)(\s|$)/i.test(page.attribute(element, 'rel') ?? '');
  }
  if (name === 'meta') {
    const isRefresh = page.attribute(element, 'http-equiv')?.toLowerCase() === 'refresh';
    const isPlain = page.attribute(element, 'http-equiv') === undefined;
    return !fragment && (isRefresh || (isPlain && META_NAMES.test(page.attribute(element, 'name') ?? '')));
  }
  return HTML.has(name) || CUSTOM_ELEMENT.test(name) || (!fragment && DOCUMENT.has(name));
}

/** The name under which an element stays; an empty one when its content alone stays; nothing when it goes. */
export function allowedName(page: TagList, element: number, allowance: Allowance): string | undefined {
  const name = page.name(element);
  // Where HTML is nested in SVG or MathML, a second parse may not build the same tree.
  const isNested = element > 0 && page.isForeign(page.parent(element)) && !page.isForeign(element);
  if (isWanted(page, element, allowance) && !isNested) return name;
  if (page.isForeign(element) || DROPPED_WHOLE.has(name) || name === 'iframe') return undefined;
  return /^(xmp|listing|plaintext)$/.test(name) && !isNested ? 'pre' : '';
}

export function isAllowed(
  page: TagList,
  element: number,
  { name }: Attribute,
  allowance: Allowance,
): boolean {
  const { look, fragment } = allowance;
  const tag = page.name(element);
  if (name === 'class' || name === 'id')
    return look !== 'none' || !fragment || (name === 'id' && page.isForeign(element));
  if (page.isForeign(element))
    return /^(?!on)(xlink:|xml:(?!base))?[a-z][a-z0-9-]*$/i.test(name) && name !== 'ping';
  if (name === 'form' || name === 'target') return !fragment;
  if (name === 'name') return !fragment || CONTROLS.has(tag);
  if (PRESENTATION.has(name) || /^data-[\w-]*$/.test(name)) return look !== 'none';
  if (/^(width|height|size)$/.test(name)) return look !== 'none' || SIZED_BY_CONTENT.has(tag);
  return ATTRIBUTES.has(name) || /^aria-[a-z]+$/.test(name);
}
