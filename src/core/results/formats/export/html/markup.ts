import { escapeMarkup } from '../common/escape.js';

/** HTML that is safe as it is. */
export class Markup {
  constructor(readonly source: string) {}
}

type TemplateValue = Markup | string | number | false | undefined | readonly TemplateValue[];

/** A template that escapes every value but the results of other templates. */
export function html(parts: TemplateStringsArray, ...values: TemplateValue[]): Markup {
  return new Markup(parts.map((part, index) => part + sourceOf(values[index])).join(''));
}

function sourceOf(value: TemplateValue): string {
  if (value === false || value === undefined) return '';
  if (value instanceof Markup) return value.source;
  return typeof value === 'object' ? value.map(sourceOf).join('') : escapeMarkup(String(value));
}
