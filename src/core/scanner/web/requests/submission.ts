import { getEncoding } from 'encoding-sniffer';
import iconv from 'iconv-lite';
import { hasSafeMethod } from '../../../platform/net/writes/effect.js';
import { TYPED_WORD } from '../../../platform/net/writes/url-signs.js';
import type { Button, Control } from '../extract/document.js';
import { MARKER_PREFIX } from '../pages/marker.js';
import type { Page, PageForm } from '../pages/page.js';
import type { Field } from './request-template.js';

const MAX_BUTTONS = 8;
const NOT_TYPED_IN = ['hidden', 'checkbox', 'radio', 'select', 'file', 'submit', 'image', 'button'];

/** What is typed into an empty control of each type. */
export const TYPED_VALUES = new Map([
  ['text', MARKER_PREFIX],
  ['search', MARKER_PREFIX],
  ['textarea', MARKER_PREFIX],
  ['email', `${MARKER_PREFIX}@${MARKER_PREFIX}.invalid`],
  ['url', `https://${MARKER_PREFIX}.invalid/`],
  ['number', '1'],
  ['range', '1'],
  ['tel', '5550100'],
  ['date', '2020-01-01'],
]);

export function isTypedIn({ type }: Pick<Control, 'type'>): boolean {
  return !NOT_TYPED_IN.includes(type);
}

/** The ways to send a form: one for each button that sends something else. Undefined stands for the Enter key. */
export function buttonsOf({ buttons }: PageForm): (Button | undefined)[] {
  const submits = buttons.filter(({ control }) => control.type !== 'button' && !control.isDisabled);
  const distinct = new Map<string, Button>();
  for (const button of submits) {
    const { name, value } = button.control;
    const key = name === '' ? '' : `${name}=${value}`;
    const alike = distinct.get(key);
    // Two that send the same may yet be told apart by a script, so the first takes the labels of both.
    if (alike)
      distinct.set(key, { ...alike, labels: [...alike.labels, button.text, ...button.labels].slice(0, 60) });
    else if (distinct.size < MAX_BUTTONS) distinct.set(key, button);
  }
  return distinct.size > 0 ? [...distinct.values()] : [buttons[0]];
}

/** Whether a form shows values that somebody has put there, which sending it could overwrite. */
export function editsValues({ fields }: PageForm): boolean {
  return fields.some((control) => control.isChosen || (isTypedIn(control) && control.value.trim() !== ''));
}

/** The encoding in which a browser would send the form. */
export function charsetOf({ acceptCharset }: PageForm, page: Page): string {
  const [label] = acceptCharset.trim().split(/[\s,]+/);
  const named = getEncoding(Buffer.alloc(0), {
    transportLayerEncodingLabel: label,
    defaultEncoding: page.encoding,
  });
  return /^utf/i.test(named) || !iconv.encodingExists(named) ? 'UTF-8' : named;
}

/** What a browser sends for an untouched form, in its order. */
export function entriesOf({ fields }: PageForm, button: Button | undefined, charset: string): Field[] {
  const lastChosen = new Map(
    fields.filter((one) => one.type === 'radio' && one.isChosen).map((one) => [one.name, one]),
  );
  const entries = fields.flatMap((control): Field[] => {
    const { name, type, value } = control;
    const entry = (text: string): Field => ({ name, type, value: text.replace(/\r\n?|\n/g, '\r\n') });
    if (control.isDisabled || name === '') return [];
    switch (type) {
      case 'submit':
        return control === button?.control ? [entry(value)] : [];
      case 'image':
        return control === button?.control ? clickAt(`${name}.`) : [];
      case 'checkbox':
        return control.isChosen ? [entry(value)] : [];
      case 'radio':
        return lastChosen.get(name) === control ? [entry(value)] : [];
      case 'select':
        return (control.options ?? []).map(entry);
      case 'hidden':
        return [entry(name.toLowerCase() === '_charset_' ? charset : value)];
      default:
        return [entry(type === 'textarea' ? value : value.replace(/[\r\n]/g, ''))];
    }
  });
  const isBareImage = button?.control.type === 'image' && button.control.name === '';
  return isBareImage ? [...entries, ...clickAt('')] : entries;
}

/**
 * The same after a user has filled it in: all of a blank form, and of one that edits values only what the
 * browser insists on.
 */
export function filledEntriesOf(form: PageForm, button: Button | undefined, charset: string): Field[] {
  const fillsAll = hasSafeMethod(form) || !editsValues(form);
  const groups = new Set(form.fields.filter(({ isChosen }) => isChosen).map(({ name }) => name));
  const filled = new Set<string>();

  const fill = (control: Control): Control => {
    const { name, type, isRequired, value } = control;
    if (type === 'radio' ? groups.has(name) : control.isChosen) return control;
    if (type === 'checkbox' ? isRequired : type === 'radio' && (fillsAll || isRequired)) {
      groups.add(name);
      return { ...control, isChosen: true };
    }
    if (control.isReadOnly || !(fillsAll || isRequired)) return control;
    const isEmpty = type === 'select' ? !control.options?.some(Boolean) : isTypedIn(control) && value === '';
    if (!isEmpty) return control;
    filled.add(name);
    return type === 'select'
      ? { ...control, options: [value] }
      : { ...control, value: typedInto(control, form) };
  };
  const entries = entriesOf({ ...form, fields: form.fields.map(fill) }, button, charset);
  return entries.map((entry) => (filled.has(entry.name) ? { ...entry, isFilled: true } : entry));
}

function typedInto({ name, type }: Control, form: PageForm): string {
  const value = TYPED_VALUES.get(type === 'text' && /e.?mail/i.test(name) ? 'email' : type) ?? MARKER_PREFIX;
  return value === MARKER_PREFIX && hasSafeMethod(form) ? TYPED_WORD : value;
}

function clickAt(prefix: string): Field[] {
  return ['x', 'y'].map((axis) => ({ name: prefix + axis, type: 'image', value: '0' }));
}
