import { asksFirst, isOutOfReach, isSwitch, labelsOf } from './attributes.js';
import type { Button, Control, Document, HtmlForm } from './document.js';
import { htmxRequestOf } from './htmx.js';
import { SelectReader } from './select.js';
import type { Attributes } from './tags.js';

const MAX_CONTROLS_IN_FORM = 2000;
const MAX_CONTROLS = 50_000;
/** Each repeats all of its form's fields. */
const MAX_OVERRIDES = 100;
const MAX_LABELS = 20;
const MAX_LABEL_LENGTH = 200;
const CONTROLS = new Set(['input', 'select', 'textarea', 'button']);
const BUTTON_TYPES = ['submit', 'image', 'button'];
const URLENCODED = 'application/x-www-form-urlencoded';

interface Placed {
  control: Control;
  /** The form around it, or the id of the one that it names, which may come later in the page. */
  owner: HtmlForm | string | undefined;
  button?: Button;
  attributes: Attributes;
  /** htmx sends a request of its own for it, with fields. */
  isSentByHtmx: boolean;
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

  /** Whether htmx would send this element's request with the value of a field. A GET takes no form's fields along. */
  sendsFields(tag: string, attributes: Attributes): boolean {
    if (tag === 'form') return true;
    if (!CONTROLS.has(tag) || (isSwitch(attributes) && htmxRequestOf(attributes)?.method === 'GET'))
      return false;
    const method = htmxRequestOf(attributes)?.method;
    const isField = tag !== 'button' && !BUTTON_TYPES.includes(attributes.get('type') ?? '');
    return (
      method !== undefined &&
      (isField ? attributes.has('name') : this.current !== undefined && method !== 'GET')
    );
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
    for (const { control, owner, button, attributes, isSentByHtmx } of this.placed) {
      const named = this.formOf(owner);
      if (isSentByHtmx && button) continue;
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
    const ofHtmx = this.placed
      .filter(({ isSentByHtmx }) => isSentByHtmx)
      .slice(0, MAX_OVERRIDES)
      .map((placed) => htmxFormOf(placed, this.formOf(placed.owner)));
    for (const form of [...this.all, ...overrides, ...ofHtmx]) this.document.addForm(form);
    if (formless.fields.length > 0) this.document.addForm(formless);
  }

  private formOf(owner: Placed['owner']): HtmlForm | undefined {
    return typeof owner === 'string' ? this.byId.get(owner) : owner;
  }

  private openForm(attributes: Attributes): void {
    // A browser passes over a form's tag inside another form.
    if (this.current || this.all.length >= MAX_CONTROLS_IN_FORM) return;
    this.current = withHtmx(newForm(attributes, methodOf(attributes.get('method'))), attributes);
    this.current.isSearch = this.isInSearch;
    if (attributes.get('method')?.toUpperCase() === 'GET' && this.current.method === 'GET')
      this.current.declaresGet = true;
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

    const control = newControl(tag, type, attributes);
    control.isDisabled ||= this.disabledFieldsets > 0;
    const button: Button | undefined = BUTTON_TYPES.includes(type)
      ? {
          control,
          text: tag === 'input' ? control.value.slice(0, MAX_LABEL_LENGTH) : '',
          labels: labelsOf(attributes),
          asksFirst: asksFirst(attributes),
        }
      : undefined;
    this.placed.push({
      control,
      owner: attributes.get('form') ?? this.current,
      button,
      attributes,
      isSentByHtmx: this.sendsFields(tag, attributes),
    });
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

function newControl(tag: string, type: string, attributes: Attributes): Control {
  const isChoice = type === 'checkbox' || type === 'radio';
  const value = attributes.get('value') ?? (isChoice ? 'on' : '');
  return {
    name: type === 'button' ? '' : (attributes.get('name') ?? ''),
    type,
    value: tag === 'textarea' || type === 'file' ? '' : value,
    isChosen: isChoice && attributes.has('checked'),
    isRequired: attributes.has('required'),
    isReadOnly: attributes.has('readonly'),
    isDisabled: attributes.has('disabled'),
    autocomplete: attributes.get('autocomplete')?.toLowerCase() ?? '',
    isOutOfReach: isOutOfReach(attributes),
  };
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

/** A field or a button with a request of its own. Unless that is a GET, it takes the fields of its form along. */
function htmxFormOf({ control, button, attributes }: Placed, around: HtmlForm | undefined): HtmlForm {
  const isAlone = !around || htmxRequestOf(attributes)?.method === 'GET';
  const form = isAlone ? newForm(attributes, 'GET') : around;
  const own = isAlone || (button && control.name !== '') ? [control] : [];
  return withHtmx({ ...form, fields: [...form.fields, ...own], buttons: button ? [button] : [] }, attributes);
}

function withHtmx(form: HtmlForm, attributes: Attributes): HtmlForm {
  const request = htmxRequestOf(attributes);
  if (!request) return form;
  const { method, url, headers, values } = request;
  const hidden = values.map(([name, value]) => ({
    ...newControl('input', 'hidden', new Map()),
    name,
    value,
  }));
  const enctype = attributes.get('hx-encoding') ?? form.enctype;
  return { ...form, method, action: url, enctype, headers, fields: [...form.fields, ...hidden] };
}

function methodOf(method: string | undefined): string {
  const name = method?.trim().toUpperCase() ?? 'GET';
  return ['POST', 'DIALOG', 'PUT', 'PATCH', 'DELETE'].includes(name) ? name : 'GET';
}
