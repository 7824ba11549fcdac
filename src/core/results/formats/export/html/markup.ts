import { escapeMarkup } from '../escape.js';

/** HTML that is safe as it is. */
export class Markup {
  constructor(readonly source: string) {}
}

type Value = Markup | string | number | false | undefined | readonly Value[];

/** A template that escapes every value but the results of other templates. */
export function html(parts: TemplateStringsArray, ...values: Value[]): Markup {
  return new Markup(parts.map((part, index) => part + sourceOf(values[index])).join(''));
}

function sourceOf(value: Value): string {
  if (value === false || value === undefined) return '';
  if (value instanceof Markup) return value.source;
  return typeof value === 'object' ? value.map(sourceOf).join('') : escapeMarkup(String(value));
}
