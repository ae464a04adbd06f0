import { nameSet } from '../../html/elements.js';
import { ancestorsOf, type TagList, type TagRange } from '../../html/tag-list.js';
import { textOf } from '../../html/text-buffer.js';
import type { Attributes } from './attributes.js';

export const CONTROLS = nameSet('input select textarea button');

/** Which form each control belongs to, and what a form needs when only part of it is served. */
export interface Forms {
  ownerOf(control: number): number | undefined;
  /** The forms of the controls that a range holds or lies in. */
  ownersIn(range: TagRange): number[];
  /** Whether a form starts in the range, and has the controls inside it. */
  enclosesControls(form: number, range: TagRange): boolean;
  /** The inputs to add to a form, so that it sends its hidden fields and can be sent at all. */
  missingInputs(form: number, isServed: (control: number) => boolean): Attributes[];
}

export function createForms(page: TagList): Forms {
  let formsById: Map<string | undefined, number> | undefined;
  let controlsByForm: Map<number | undefined, number[]> | undefined;

  function ownerOf(control: number): number | undefined {
    const id = page.attribute(control, 'form');
    if (id !== undefined) {
      formsById ??= new Map(page.named('form').map((form) => [page.attribute(form, 'id'), form]));
      return formsById.get(id);
    }
    if (page.form(control) >= 0) return page.form(control);
    return ancestorsOf(page, control).find((element) => page.name(element) === 'form');
  }

  function controlsOf(form: number): number[] {
    if (!controlsByForm) {
      controlsByForm = new Map();
      for (const control of [...CONTROLS].flatMap((name) => page.named(name)).sort((a, b) => a - b)) {
        const owner = ownerOf(control);
        if (!controlsByForm.get(owner)?.push(control)) controlsByForm.set(owner, [control]);
      }
    }
    return controlsByForm.get(form) ?? [];
  }

  function typeOf(control: number): string {
    return (
      page.attribute(control, 'type')?.toLowerCase() ?? (page.name(control) === 'button' ? 'submit' : 'text')
    );
  }

  function inputLike(control: number, type: string): Attributes {
    const attributes: Attributes = new Map([['type', type]]);
    for (const name of ['name', 'value', 'disabled']) {
      const value = page.attribute(control, name);
      if (value !== undefined) attributes.set(name, value);
    }
    if (page.name(control) === 'button' && !attributes.has('name')) {
      attributes.set('value', textOf(page, { start: control, end: page.end(control) }) || 'Submit');
    }
    return attributes;
  }

  return {
    ownerOf,
    ownersIn(range) {
      const controls = ancestorsOf(page, range.start).filter((element) => CONTROLS.has(page.name(element)));
      for (let at = range.start; at <= range.end; at++) {
        if (page.kind(at) === 'open' && CONTROLS.has(page.name(at))) controls.push(at);
      }
      return [...new Set(controls.flatMap((control) => ownerOf(control) ?? []))];
    },
    enclosesControls: (form, range) =>
      form >= range.start &&
      form <= range.end &&
      controlsOf(form).every((control) => control > form && control < page.end(form)),
    missingInputs(form, isServed) {
      const controls = controlsOf(form);
      const inputs = controls
        .filter((control) => typeOf(control) === 'hidden' && !isServed(control))
        .map((control) => inputLike(control, 'hidden'));
      const buttons = controls.filter((control) => ['submit', 'image'].includes(typeOf(control)));
      if (buttons[0] !== undefined && !buttons.some(isServed)) inputs.push(inputLike(buttons[0], 'submit'));
      return inputs;
    },
  };
}
