import type { Control } from './document.js';
import type { Attributes } from './tags.js';

const MAX_OPTIONS = 10_000;

interface Option {
  /** Without one, its text is its value. */
  value: string | undefined;
  text: string;
  isSelected: boolean;
  isDisabled: boolean;
}

/** Reads the options of one `select`, and gives its control the values that a browser would send. */
export class SelectReader {
  private readonly options: Option[] = [];
  private current: Option | undefined;
  private isGroupDisabled = false;

  constructor(
    private readonly control: Control,
    private readonly attributes: Attributes,
  ) {}

  open(tag: string, attributes: Attributes): void {
    if (tag === 'optgroup') this.isGroupDisabled = attributes.has('disabled');
    if (tag !== 'option') return;
    this.current = {
      value: attributes.get('value'),
      text: '',
      isSelected: attributes.has('selected'),
      isDisabled: attributes.has('disabled') || this.isGroupDisabled,
    };
    if (this.current.isSelected || this.options.length < MAX_OPTIONS) this.options.push(this.current);
  }

  close(tag: string): void {
    if (tag === 'optgroup') this.isGroupDisabled = false;
    if (tag === 'option' || tag === 'optgroup') this.current = undefined;
  }

  text(text: string): void {
    if (this.current && this.current.value === undefined) this.current.text += text;
  }

  finish(): void {
    const { control, attributes, options } = this;
    const enabled = options.filter(({ isDisabled }) => !isDisabled);
    const selected = options.filter(({ isSelected }) => isSelected);
    const isDropDown = !attributes.has('multiple') && !(Number(attributes.get('size')) > 1);
    const chosen = attributes.has('multiple') ? selected : selected.slice(-1);
    const sent = chosen.length === 0 && isDropDown ? enabled.slice(0, 1) : chosen;

    control.options = sent.filter(({ isDisabled }) => !isDisabled).map(valueOfOption);
    control.isChosen = selected.length > 0 && control.options.some(Boolean);
    control.value = control.options.find(Boolean) ?? enabled.map(valueOfOption).find(Boolean) ?? '';
  }
}

function valueOfOption({ value, text }: Option): string {
  return value ?? text.replace(/[ \t\r\n\f]+/g, ' ').trim();
}
