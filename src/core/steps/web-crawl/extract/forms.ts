import { labelsOf } from './attributes.js';
import type { Document, Field, HtmlForm } from './document.js';
import type { Attributes } from './tags.js';

const MOST_FIELDS = 500;
const MOST_LABELS = 20;
const LONGEST_TEXT = 200;
const CONTROLS = new Set(['input', 'select', 'textarea', 'button']);

/** Gathers a page's forms from its tags. */
export class FormReader {
  private current: HtmlForm | undefined;
  private readonly byId = new Map<string, HtmlForm>();
  /** Controls that name their form, which may come later in the page. */
  private readonly strays: { formId: string; field: Field }[] = [];
  /** Buttons that send their form somewhere else. */
  private readonly detours: { form: HtmlForm; attributes: Attributes; labels: string[] }[] = [];
  /** Password fields outside any form, which a script will send. */
  private readonly formless: HtmlForm = { action: '', method: 'SCRIPT', enctype: '', fields: [], labels: [] };
  private select: Field | undefined;
  /** A list whose chosen option has its text for a value. */
  private takesText: Field | undefined;
  private buttonLabels: string[] | undefined;

  constructor(private readonly document: Document) {}

  open(tag: string, attributes: Attributes): void {
    this.endText();
    if (tag === 'form') this.openForm(attributes);
    else if (CONTROLS.has(tag)) this.openControl(tag, attributes);
    else if (tag === 'option' && this.select && (this.select.value === '' || attributes.has('selected'))) {
      this.select.value = attributes.get('value') ?? '';
      if (!attributes.has('value')) this.takesText = this.select;
    }
  }

  close(tag: string): void {
    this.endText();
    if (tag === 'form') this.current = undefined;
    if (tag === 'select') this.select = undefined;
    if (tag === 'button' || tag === 'form') this.buttonLabels = undefined;
  }

  text(text: string): void {
    if (this.takesText && this.takesText.value.length < LONGEST_TEXT)
      this.takesText.value += text.slice(0, LONGEST_TEXT);
    if (this.buttonLabels && this.buttonLabels.length < MOST_LABELS)
      this.buttonLabels.push(text.slice(0, 200));
  }

  finish(): void {
    for (const { formId, field } of this.strays) addField(this.byId.get(formId), field);
    for (const { form, attributes, labels } of this.detours) {
      const action = attributes.get('formaction') ?? form.action;
      this.document.addForm({
        ...form,
        action,
        method: methodOf(attributes.get('formmethod') ?? form.method),
        labels,
      });
    }
    if (this.formless.fields.length > 0) this.document.addForm(this.formless);
  }

  private endText(): void {
    if (this.takesText) this.takesText.value = this.takesText.value.trim();
    this.takesText = undefined;
  }

  private openForm(attributes: Attributes): void {
    this.current = {
      action: attributes.get('action') ?? '',
      method: methodOf(attributes.get('method')),
      enctype: attributes.get('enctype')?.toLowerCase() ?? 'application/x-www-form-urlencoded',
      fields: [],
      labels: labelsOf(attributes),
    };
    this.document.addForm(this.current);
    const id = attributes.get('id');
    if (id && this.byId.size < MOST_FIELDS) this.byId.set(id, this.current);
  }

  private openControl(tag: string, attributes: Attributes): void {
    const defaultType = { input: 'text', button: 'submit' }[tag];
    const type = defaultType ? (attributes.get('type')?.trim().toLowerCase() ?? defaultType) : tag;
    const field = { name: attributes.get('name') ?? '', type, value: attributes.get('value') ?? '' };
    const formId = attributes.get('form');

    if (formId === undefined)
      addField(this.current ?? (type === 'password' ? this.formless : undefined), field);
    else if (this.strays.length < MOST_FIELDS) this.strays.push({ formId, field });
    if (tag === 'select') this.select = field;
    if (type === 'submit' || type === 'image') this.openButton(tag, attributes);
  }

  private openButton(tag: string, attributes: Attributes): void {
    const isDetour = attributes.has('formaction') && this.detours.length < MOST_FIELDS;
    const form = this.current ??
      this.byId.get(attributes.get('form') ?? '') ?? {
        ...this.formless,
        method: 'GET',
        fields: [],
        labels: [],
      };
    const labels = isDetour ? [] : form.labels;
    if (labels.length < MOST_LABELS) labels.push(...labelsOf(attributes));
    if (isDetour) this.detours.push({ form, attributes, labels });
    this.buttonLabels = tag === 'button' ? labels : undefined;
  }
}

function addField(form: HtmlForm | undefined, field: Field): void {
  const isSent = field.name !== '' && field.type !== 'reset' && field.type !== 'button';
  if (form && (isSent || field.type === 'password') && form.fields.length < MOST_FIELDS)
    form.fields.push(field);
}

function methodOf(method: string | undefined): string {
  const name = method?.trim().toUpperCase() ?? 'GET';
  return ['POST', 'DIALOG', 'PUT', 'PATCH', 'DELETE'].includes(name) ? name : 'GET';
}
