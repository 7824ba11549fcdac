import { asksFirst, isOutOfReach, labelsOf } from './attributes.js';
import type { Button, Control, Document, HtmlForm } from './document.js';
import { SelectReader } from './select.js';
import type { Attributes } from './tags.js';

const MAX_CONTROLS_IN_FORM = 2000;
const MAX_CONTROLS = 50_000;
/** Each repeats all of its form's fields. */
const MAX_OVERRIDES = 100;
const MAX_LABELS = 20;
const MAX_LABEL_LENGTH = 200;
const CONTROLS = new Set(['input', 'select', 'textarea', 'button']);
const URLENCODED = 'application/x-www-form-urlencoded';

interface Placed {
  control: Control;
  /** The form around it, or the id of the one that it names, which may come later in the page. */
  owner: HtmlForm | string | undefined;
  button?: Button;
  attributes: Attributes;
}

/** Gathers a page's forms from its tags, with each control in the state that a browser would give it. */
export class FormReader {
  private current: HtmlForm | undefined;
  private readonly all: HtmlForm[] = [];
  private readonly byId = new Map<string, HtmlForm>();
  private readonly placed: Placed[] = [];
  private select: SelectReader | undefined;
  private textarea: Control | undefined;
  private button: Button | undefined;
  /** For each open fieldset, whether it is disabled. */
  private readonly fieldsets: boolean[] = [];
  private disabledFieldsets = 0;
  private templates = 0;
  private templatesAroundForm = 0;
  private isInSearch = false;

  constructor(private readonly document: Document) {}

  open(tag: string, attributes: Attributes): void {
    this.select?.open(tag, attributes);
    if (tag === 'form') this.openForm(attributes);
    else if (CONTROLS.has(tag)) this.openControl(tag, attributes);
    else if (tag === 'template') this.templates++;
    else if (tag === 'search') this.isInSearch = true;
    else if (tag === 'fieldset') {
      this.fieldsets.push(attributes.has('disabled'));
      if (attributes.has('disabled')) this.disabledFieldsets++;
    } else this.label(...labelsOf(attributes));
    if (this.current && attributes.get('role') === 'search') this.current.isSearch = true;
  }

  close(tag: string): void {
    if (tag === 'select' || tag === 'form') this.endSelect();
    else this.select?.close(tag);
    if (tag === 'textarea') this.endTextarea();
    if (tag === 'form') this.current = undefined;
    if (tag === 'button' || tag === 'form') this.button = undefined;
    if (tag === 'template') this.templates = Math.max(0, this.templates - 1);
    if (tag === 'search') this.isInSearch = false;
    if (tag === 'fieldset' && this.fieldsets.pop()) this.disabledFieldsets--;
  }

  /** Takes every piece of text as it is, white space too. */
  text(text: string): void {
    if (this.textarea) this.textarea.value += text;
    else if (this.select) this.select.text(text);
    else if (this.button && this.button.text.length < MAX_LABEL_LENGTH)
      this.button.text += text.slice(0, MAX_LABEL_LENGTH);
  }

  finish(): void {
    this.endSelect();
    this.endTextarea();
    // Password fields outside any form, which a script will send.
    const formless = newForm(new Map(), 'SCRIPT');
    const overrides: HtmlForm[] = [];
    for (const { control, owner, button, attributes } of this.placed) {
      const named = typeof owner === 'string' ? this.byId.get(owner) : owner;
      const isOverride = button && ['formaction', 'formmethod'].some((name) => attributes.has(name));
      const form =
        named ?? (control.type === 'password' ? formless : isOverride && newForm(new Map(), 'GET'));
      if (!form) continue;
      if (form.fields.length >= MAX_CONTROLS_IN_FORM) form.isCut = true;
      else if (control.name !== '' || control.type === 'password') form.fields.push(control);
      if (button && !isOverride) form.buttons.push(button);
      else if (button && overrides.length < MAX_OVERRIDES)
        overrides.push(overrideOf(form, button, attributes));
    }
    for (const form of [...this.all, ...overrides]) this.document.addForm(form);
    if (formless.fields.length > 0) this.document.addForm(formless);
  }

  private openForm(attributes: Attributes): void {
    // A browser passes over a form's tag inside another form.
    if (this.current || this.all.length >= MAX_CONTROLS_IN_FORM) return;
    this.current = newForm(attributes, methodOf(attributes.get('method')));
    this.current.isSearch = this.isInSearch;
    this.templatesAroundForm = this.templates;
    this.all.push(this.current);
    const id = attributes.get('id');
    if (id && !this.byId.has(id)) this.byId.set(id, this.current);
  }

  private openControl(tag: string, attributes: Attributes): void {
    this.endSelect();
    const defaultType = { input: 'text', button: 'submit' }[tag];
    const type = defaultType ? attributes.get('type')?.trim().toLowerCase() || defaultType : tag;
    const isInert = this.current !== undefined && this.templates > this.templatesAroundForm;
    if (type === 'reset' || isInert) return;
    if (this.placed.length >= MAX_CONTROLS) {
      if (this.current) this.current.isCut = true;
      return;
    }

    const isChoice = type === 'checkbox' || type === 'radio';
    const value = attributes.get('value') ?? (isChoice ? 'on' : '');
    const control: Control = {
      name: type === 'button' ? '' : (attributes.get('name') ?? ''),
      type,
      value: tag === 'textarea' || type === 'file' ? '' : value,
      isChosen: isChoice && attributes.has('checked'),
      isRequired: attributes.has('required'),
      isReadOnly: attributes.has('readonly'),
      isDisabled: attributes.has('disabled') || this.disabledFieldsets > 0,
      autocomplete: attributes.get('autocomplete')?.toLowerCase() ?? '',
      isOutOfReach: isOutOfReach(attributes),
    };
    const button: Button | undefined = ['submit', 'image', 'button'].includes(type)
      ? {
          control,
          text: tag === 'input' ? value.slice(0, MAX_LABEL_LENGTH) : '',
          labels: labelsOf(attributes),
          asksFirst: asksFirst(attributes),
        }
      : undefined;
    this.placed.push({ control, owner: attributes.get('form') ?? this.current, button, attributes });
    if (tag === 'select') this.select = new SelectReader(control, attributes);
    if (tag === 'textarea') this.textarea = control;
    if (tag === 'button') this.button = button;
  }

  /** The icon inside a button may be all that names it. */
  private label(...labels: string[]): void {
    if (this.button && this.button.labels.length < MAX_LABELS) this.button.labels.push(...labels);
  }

  private endSelect(): void {
    this.select?.finish();
    this.select = undefined;
  }

  private endTextarea(): void {
    if (this.textarea) this.textarea.value = this.textarea.value.replace(/^(?:\r\n?|\n)/, '');
    this.textarea = undefined;
  }
}

function newForm(attributes: Attributes, method: string): HtmlForm {
  return {
    action: attributes.get('action') ?? '',
    method,
    enctype: attributes.get('enctype')?.toLowerCase() ?? URLENCODED,
    acceptCharset: attributes.get('accept-charset') ?? '',
    fields: [],
    buttons: [],
    labels: labelsOf(attributes),
    asksFirst: asksFirst(attributes),
    isSearch: false,
    isCut: false,
  };
}

/** A button that sends its form somewhere else, or in another way, makes a form of its own. */
function overrideOf(form: HtmlForm, button: Button, attributes: Attributes): HtmlForm {
  return {
    ...form,
    action: attributes.get('formaction') ?? form.action,
    method: methodOf(attributes.get('formmethod') ?? form.method),
    enctype: attributes.get('formenctype')?.toLowerCase() ?? form.enctype,
    buttons: [button],
  };
}

function methodOf(method: string | undefined): string {
  const name = method?.trim().toUpperCase() ?? 'GET';
  return ['POST', 'DIALOG', 'PUT', 'PATCH', 'DELETE'].includes(name) ? name : 'GET';
}
