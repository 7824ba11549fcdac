import { inDashboardWords } from '../../core/shared/catalogue/dashboard-wording.js';

/** The fields in which the API gives Parapet's own sentences. What users and targets wrote has other names. */
const MESSAGE_FIELD = /^(?:message|notices|reason|change_reason|allow_with|caveat|problem|error|last_error)$/;

function reword(value: unknown): unknown {
  if (typeof value === 'string') return inDashboardWords(value);
  return Array.isArray(value) ? value.map(reword) : value;
}

function rewordFields(parsed: object): void {
  for (const [name, value] of Object.entries(parsed)) {
    if (MESSAGE_FIELD.test(name)) Object.assign(parsed, { [name]: reword(value) });
    // A SIEM's own event may have fields of any name.
    if (typeof value === 'object' && value !== null && name !== 'raw_data') rewordFields(value);
  }
}

/** Reads a response, an error or an event, with the dashboard's words for the flags that its messages name. */
export function parseResponse<Body>(json: string): Body {
  const parsed = { body: JSON.parse(json) };
  // A reviver would make a large scan's results several times slower to read.
  rewordFields(parsed);
  return parsed.body;
}
