/** One control, as the kind that the oldest browsers know. */
import { rangeOf, type TagList } from '../../html/tag-list.js';
import { textOf } from '../../html/text-buffer.js';
import { oneLine } from '../flow/writer.js';
import type { Control, Option } from './form.js';

export type ControlTraits = Omit<Control, 'form' | 'key'>;

const OWN_KINDS = ['hidden', 'password', 'file', 'checkbox', 'radio'] as const;

function descendantsNamed(page: TagList, element: number, name: string): number[] {
  const found: number[] = [];
  for (let at = element + 1; at < page.end(element); at++) {
    if (page.kind(at) === 'open' && page.name(at) === name) found.push(at);
  }
  return found;
}

export function shownText(page: TagList, element: number): string {
  return oneLine(textOf(page, rangeOf(page, element)));
}

function optionsOf(page: TagList, select: number, multiple: boolean): Option[] {
  const has = (option: number, name: string): boolean => page.attribute(option, name) !== undefined;
  const all = descendantsNamed(page, select, 'option');
  const usable = all.filter((option) => !has(option, 'disabled') || has(option, 'selected'));
  const chosen = usable.findLast((option) => has(option, 'selected')) ?? usable[0];
  return usable.map((option) => ({
    value: page.attribute(option, 'value') ?? shownText(page, option),
    label: oneLine(page.attribute(option, 'label')) || shownText(page, option),
    selected: multiple ? has(option, 'selected') : option === chosen,
  }));
}

/** Nothing for one that posts nothing: it is disabled, or only a script would use it. */
export function readControl(page: TagList, element: number): ControlTraits | undefined {
  const attributes = new Map(page.attributes(element).map(({ name, value }) => [name, value]));
  const tag = page.name(element);
  const type = attributes.get('type')?.toLowerCase();
  if (attributes.has('disabled') || type === 'button' || type === 'reset') return undefined;
  const name = attributes.get('name') ?? '';
  const value = attributes.get('value');
  const hint = oneLine(
    ['aria-label', 'placeholder', 'title', 'alt'].map((key) => attributes.get(key)).find(Boolean),
  );

  if (tag === 'button' || type === 'submit' || type === 'image') {
    const caption = tag === 'button' ? shownText(page, element) : oneLine(type === 'submit' ? value : '');
    const label = caption || hint || 'Submit';
    return {
      kind: 'submit',
      name,
      value: value ?? (tag === 'button' ? '' : label),
      label,
      isImage: type === 'image',
    };
  }
  if (!name) return undefined;
  if (tag === 'select') {
    const multiple = attributes.has('multiple');
    const options = optionsOf(page, element, multiple);
    return options.length > 0
      ? { kind: 'select', name, value: '', label: hint, multiple, options }
      : undefined;
  }
  const maxLength = Number(/^\d{1,6}$/.exec(attributes.get('maxlength') ?? '')?.[0]) || undefined;
  if (tag === 'textarea') return { kind: 'textarea', name, value: page.text(element + 1), label: hint };
  const kind = OWN_KINDS.find((own) => own === type) ?? 'text';
  if (kind === 'checkbox' || kind === 'radio') {
    return { kind, name, value: value ?? 'on', label: hint, checked: attributes.has('checked') };
  }
  return { kind, name, value: value ?? '', label: hint, maxLength };
}
