import type { HttpResponse } from '../../../platform/net/http-message.js';
import type { Redactor } from '../../../shared/redaction/redact.js';

export interface SecurityTxt {
  origin: string;
  response: HttpResponse;
  /** Undefined where the response is no such file. */
  fields: ReadonlyMap<string, string[]> | undefined;
  redactor: Redactor;
}

/** Reads lines of `Name: value`, as security.txt and MTA-STS policies have them. Names are in lower case. */
export function fieldsOf(text: string): Map<string, string[]> {
  const fields = new Map<string, string[]>();
  for (const line of text.split(/\r\n?|\n/)) {
    const [, name, value = ''] = /^([a-z][\w-]*):(.*)$/i.exec(line.trim()) ?? [];
    if (name === undefined) continue;
    const values = fields.get(name.toLowerCase()) ?? [];
    fields.set(name.toLowerCase(), values);
    values.push(value.trim());
  }
  return fields;
}

/** As a report writes it, or null for what is no date. */
export function timestampOf(text: string | undefined): string | null {
  const time = new Date(text ?? '');
  return time.getUTCFullYear() >= 1970 && time.getUTCFullYear() <= 9999 ? time.toISOString() : null;
}
