import { type Entries, listOf, recordOf, textOf } from '../../../web/api/json.js';
import { BOUNDS } from '../bounds.js';
import { namesCredential } from '../credentials.js';
import { sampleText } from '../sample-text.js';

export const VARIABLE = /\{\{\s*([^{}]{1,100}?)\s*\}\}/g;
const MAX_NESTING = 3;

/** The enabled entries of one of Postman's lists of keys and values. */
export function entriesOf(list: unknown): (Entries & { key: string; value: string })[] {
  return listOf(list)
    .map(recordOf)
    .filter(({ disabled, enabled }) => disabled !== true && enabled !== false)
    .flatMap((entry) => {
      const key = textOf(entry.key ?? entry.id)?.trim();
      const value = typeof entry.value === 'object' ? '' : String(entry.value ?? '');
      return key ? [{ ...entry, key, value }] : [];
    });
}

/** The variables of a collection and its environments. One that holds a credential has no value here. */
export class Variables {
  readonly secrets: string[] = [];
  private readonly values = new Map<string, string>();

  /** @param lists The weakest first. */
  constructor(lists: readonly unknown[]) {
    for (const { key, value, type } of lists.flatMap(entriesOf).filter(({ value }) => value !== '')) {
      if (type === 'secret' || namesCredential(key)) this.secrets.push(value);
      else this.values.set(key, value.slice(0, BOUNDS.textLength));
    }
  }

  /** Those without a value stay as they are. */
  expand(text: string): string {
    let expanded = text;
    for (let depth = 0; depth < MAX_NESTING; depth++) {
      expanded = expanded
        .slice(0, BOUNDS.documentLength)
        .replace(VARIABLE, (whole, name: string) => this.values.get(name) ?? whole);
    }
    return expanded;
  }

  /** Those without a value get a sample. */
  fill(text: string): string {
    return this.expand(text).replace(VARIABLE, (_, name: string) => sampleText(name));
  }
}
