import { nameSet } from '../../html/elements.js';
import { escapedText } from '../../html/serialize.js';
import { rangeOf, type TagList, type TagRange } from '../../html/tag-list.js';
import { type Attributes, portableAttributes, reveal } from './attributes.js';
import { columnsSkipped, contextOf } from './context.js';
import { CONTROLS, createForms } from './forms.js';
import { createNumbering } from './numbering.js';
import { fallbackImage, isStandIn, sizeIcon } from './pictures.js';
import { createReferences } from './references.js';
import { needsSpace } from './spacing.js';
import { closeTag, DROPPED, openTag, writtenName } from './tags.js';
import { createUrls, legacyCharsetOf } from './urls.js';

/** Writes ranges as balanced markup. A range shares the context that the one before it left open. */
export interface Writer {
  write(range: TagRange): void;
  finish(): string;
}

interface WriterOptions {
  url: string;
  fullPageUrl: string | undefined;
  /** Whether a node has been removed from the region, or lies outside it. */
  isLeftOut: (node: number) => boolean;
}

interface Frame {
  readonly element: number;
  readonly name: string | undefined;
  readonly keepsSpace: boolean;
}

const KEEPS_SPACE = nameSet('pre textarea code');

export function createWriter(page: TagList, { url, fullPageUrl, isLeftOut }: WriterOptions): Writer {
  const urls = createUrls(page, url);
  const forms = createForms(page);
  const numbering = createNumbering(page);
  const references = createReferences(page, urls.self, fullPageUrl ?? urls.self);
  const stack: Frame[] = [];
  /** Forms that their controls name by id, because they cannot be written around them. */
  const detached = new Set<number>();
  const formId = (form: number): string => `subpage-form-${form}`;
  let html = '';
  let position = -1;
  let openForm: number | undefined;

  function attributesOf(element: number, name: string | undefined): Attributes {
    const attributes = portableAttributes(page, element, urls);
    if (name === 'li') numbering.openItem(element, attributes);
    else if (name === 'svg' && !page.isForeign(page.parent(element))) sizeIcon(page, element, attributes);
    else if (name === 'form') {
      const charset = legacyCharsetOf(page);
      if (!attributes.has('action')) attributes.set('action', urls.self);
      if (charset && !attributes.has('accept-charset')) attributes.set('accept-charset', charset);
    } else if (name && CONTROLS.has(name)) {
      const owner = forms.ownerOf(element);
      if (owner !== undefined && owner !== openForm) {
        attributes.set('form', formId(owner));
        detached.add(owner);
      }
    }
    return attributes;
  }

  /** `next` is the node that will be written after it. */
  function open(element: number, next: number, isPicked: boolean): void {
    let name = writtenName(page, element);
    // Forms cannot nest, and an empty one is a husk that misnested markup left beside its controls.
    const isEmpty = !isPicked && next === page.end(element);
    if (name === 'form' && (openForm !== undefined || isEmpty)) name = undefined;
    const attributes = attributesOf(element, name);
    if (name === 'img' && isStandIn(page, element, attributes, urls)) name = undefined;
    if (name === 'ol') numbering.openList(element, next, attributes);
    if (name === 'form') openForm = element;
    if (name) {
      if (isPicked) reveal(name, attributes);
      references.note(name, attributes, page.isForeign(element));
      html += openTag(name, attributes);
    }
    const isPreformatted = KEEPS_SPACE.has(name ?? '') || /white-space/i.test(attributes.get('style') ?? '');
    stack.push({ element, name, keepsSpace: isPreformatted || (stack.at(-1)?.keepsSpace ?? false) });
  }

  function missingInputs(form: number): string {
    const inputs = forms.missingInputs(form, (control) => !isLeftOut(control));
    return inputs.map((input) => openTag('input', input)).join('');
  }

  function close(): void {
    const frame = stack.pop();
    if (frame?.name === 'form') {
      html += missingInputs(frame.element);
      openForm = undefined;
    }
    html += closeTag(frame?.name);
  }

  function writeText(node: number): void {
    const frame = stack.at(-1);
    if (frame?.name === 'iframe' || DROPPED.has(page.name(page.parent(node)))) return;
    const text = escapedText(page, node);
    html += frame?.keepsSpace ? text : text.replace(/[ \t\n\f\r]{2,}/g, ' ');
  }

  function writeNodes(range: TagRange, { withText }: { withText: boolean }): void {
    for (let at = range.start; at <= range.end; at++) {
      const kind = page.kind(at);
      if (kind === 'close') {
        if (stack.at(-1)?.element === page.start(at)) close();
      } else if (withText && isLeftOut(at)) at = page.end(at);
      else if (kind === 'text') {
        if (withText) writeText(at);
      } else if (DROPPED.has(page.name(at))) {
        const image = page.name(at) === 'noscript' && fallbackImage(page, at, urls);
        if (image) html += openTag('img', image);
        at = page.end(at);
      } else {
        if (!stack.at(-1)?.keepsSpace && needsSpace(page, at)) html += ' ';
        open(at, at + 1, withText && at === range.start);
      }
    }
  }

  function write(range: TagRange): void {
    const owners = forms.ownersIn(range);
    const form = owners.length === 1 ? owners[0] : undefined;
    const path = contextOf(page, range, form);
    // Misnested markup leaves a form beside its controls, and not around them.
    if (form !== undefined && !path.includes(form) && !forms.enclosesControls(form, range))
      path.unshift(form);
    let shared = 0;
    while (range.start > position && shared < stack.length && stack[shared]?.element === path[shared])
      shared++;
    while (stack.length > shared) close();
    if (html) html += '\n';
    for (const [depth, element] of path.entries()) {
      if (depth < shared) continue;
      open(element, path[depth + 1] ?? range.start, true);
      const skipped = page.name(element) === 'tr' ? columnsSkipped(page, element, range) : 0;
      if (skipped > 0) html += `<td colspan="${skipped}"></td>`;
    }
    writeNodes(range, { withText: true });
    position = range.end;
  }

  function finish(): string {
    while (stack.length > 0) close();
    for (const form of detached) {
      html += `${openTag('form', attributesOf(form, 'form').set('id', formId(form)))}${missingInputs(form)}</form>`;
    }
    for (const definition of references.missing()) {
      const isDrawn = page.isForeign(definition);
      if (isDrawn) html += '<svg width="0" height="0" aria-hidden="true"><defs>';
      writeNodes(rangeOf(page, definition), { withText: false });
      if (isDrawn) html += '</defs></svg>';
    }
    return references.relink(html);
  }

  return { write, finish };
}
