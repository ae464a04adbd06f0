/** Finds each form's controls, wherever in the page they stand. */
import { normalizeEncoding } from '@exodus/bytes/encoding.js';
import { ancestorsOf, type TagList } from '../../html/tag-list.js';
import type { Embedding } from '../flow/embedded.js';
import { isWeb, resolveUrl } from '../links.js';
import { CHARSET_FIELD } from './fields.js';
import type { Control, Form } from './form.js';
import { readControl, shownText } from './read-control.js';

export interface FormOptions extends Embedding {
  /** Starts every key, so that those of two flows in one page differ. */
  readonly keyPrefix: string;
  readonly formFields?: Readonly<Record<string, string>>;
  readonly deviceCharset: string;
  readonly siteCharset: string;
}

function labelsOf(page: TagList, elements: readonly number[]): Map<number, number> {
  const byId = new Map(page.named('label').map((label) => [page.attribute(label, 'for'), label]));
  byId.delete(undefined);
  const labels = new Map<number, number>();
  for (const element of elements) {
    const label = ancestorsOf(page, element).find((up) => page.name(up) === 'label');
    const found = label ?? byId.get(page.attribute(element, 'id'));
    if (found !== undefined) labels.set(element, found);
  }
  return labels;
}

/** The controls of each form element. */
function groupByForm(page: TagList, elements: readonly number[]): Map<number, number[]> {
  const forms = page.named('form');
  const byId = new Map(forms.map((form) => [page.attribute(form, 'id'), form]));
  const groups = new Map<number, number[]>(forms.map((form) => [form, []]));
  let passed = 0;
  for (const element of elements) {
    while ((forms[passed] ?? element) < element) passed++;
    const last = forms[passed - 1];
    const id = page.attribute(element, 'form');
    // A form that starts between the rows of a table is left empty by the parser, yet owns what follows.
    const isLoose = last !== undefined && /^t(able|body|head|r)$/.test(page.name(page.parent(last)));
    const reach = last === undefined ? -1 : page.end(isLoose ? enclosingTable(page, last) : last);
    const owner = id === undefined ? (element < reach ? last : undefined) : byId.get(id);
    if (owner !== undefined) groups.get(owner)?.push(element);
  }
  return groups;
}

function enclosingTable(page: TagList, element: number): number {
  return ancestorsOf(page, element).find((up) => page.name(up) === 'table') ?? element;
}

function addedFields(
  { page, formFields, deviceCharset, siteCharset }: FormOptions,
  form: number,
): string[][] {
  const wanted = page.attribute(form, 'accept-charset')?.split(/[\s,]+/) ?? [];
  const charset = [...wanted, siteCharset].map((label) => normalizeEncoding(label)).find(Boolean);
  // A post with no such field is taken to be for the charset of the site's latest page.
  const isPost = page.attribute(form, 'method')?.toLowerCase() === 'post';
  const needsRecoding = charset && (isPost || charset !== normalizeEncoding(deviceCharset));
  return [...Object.entries(formFields ?? {}), ...(needsRecoding ? [[CHARSET_FIELD, charset]] : [])];
}

/** By the element in whose place each is shown. A radio button takes in its label, which then maps to nothing. */
export function readForms(options: FormOptions): Map<number, Control | undefined> {
  const { page, url, base, write, keyPrefix } = options;
  const elements = ['input', 'select', 'textarea', 'button']
    .flatMap((name) => page.named(name))
    .sort((a, b) => a - b);
  const labels = labelsOf(page, elements);
  const heldBy = new Map<number, number>();
  for (const [element, label] of labels) {
    if (label < element && element < page.end(label)) heldBy.set(label, (heldBy.get(label) ?? 0) + 1);
  }
  const shown = new Map<number, Control | undefined>();

  for (const [formElement, members] of groupByForm(page, elements)) {
    const controls: Control[] = [];
    /** As it is posted by `button`, which may name another action or method. */
    const formFor = (button?: number): Form | undefined => {
      const attribute = (name: string): string | undefined =>
        ((button && page.attribute(button, `form${name}`)) || page.attribute(formElement, name))?.trim();
      const action = resolveUrl(attribute('action') || url, base);
      const method = attribute('method')?.toLowerCase();
      if (!action || !isWeb(action) || method === 'dialog') return undefined;
      action.hash = '';
      if (method !== 'post') action.search = '';
      return {
        key: `${keyPrefix}${button ?? formElement}f`,
        action: write(action, 'form') ?? '',
        method: method === 'post' ? 'post' : 'get',
        multipart: method === 'post' && attribute('enctype')?.toLowerCase() === 'multipart/form-data',
        controls,
      };
    };
    const read = members.flatMap((element) => {
      const traits = readControl(page, element);
      return traits ? [{ element, traits }] : [];
    });
    const firstButton = read.find(({ traits }) => traits.kind === 'submit')?.element;
    const form = formFor(firstButton);
    if (!form) continue;
    for (const [name = '', value = ''] of addedFields(options, formElement)) {
      controls.push({ key: `${form.key}${controls.length}`, form, kind: 'hidden', name, value, label: '' });
    }
    for (const { element, traits } of read) {
      const own = traits.kind === 'submit' ? formFor(element) : form;
      if (!own) continue;
      const isElsewhere = own.action !== form.action || own.method !== form.method;
      const label = labels.get(element);
      const labelText = label === undefined ? undefined : shownText(page, label);
      const control: Control = {
        ...traits,
        key: `${keyPrefix}${element}`,
        form: isElsewhere ? own : form,
        ...(labelText && traits.kind !== 'submit' && { label: traits.kind === 'radio' ? labelText : '' }),
      };
      controls.push(control);
      if (control.kind === 'hidden') continue;
      shown.set(element, control);
      if (control.kind === 'radio' && label !== undefined) {
        const isInside = label < element && element < page.end(label);
        if ((heldBy.get(label) ?? 0) === Number(isInside)) shown.set(label, isInside ? control : undefined);
        else shown.set(element, { ...control, label: '' });
      }
    }
  }
  return shown;
}
