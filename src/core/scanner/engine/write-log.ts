import type { WriteRecord } from '../../platform/net/http/delivery.js';
import { valuesOf, withoutTokens } from '../../platform/net/writes/describe.js';
import { MARKER_PREFIX } from '../../shared/catalogue/marker.js';
import type { SentWrite } from '../../shared/contracts/observations.js';
import type { Redactor } from '../../shared/redaction/redact.js';
import { listSome, newId, plural, truncate } from '../../shared/support/text.js';
import type { Plan } from './plan.js';

const MAX_VALUE_LENGTH = 300;

let writesLogged = 0;

/** A write, as the clean-up list shows it. */
export function sentWriteOf({ request, at, status, restores }: WriteRecord, redactor: Redactor): SentWrite {
  const values = valuesOf(request).map(({ name, value }) => ({
    name,
    value: shortened(redactor.field(name, value)),
  }));
  const url = withoutTokens(request.url);
  const originalUrl = withoutTokens((request.original ?? request).url);
  return {
    // The count keeps the writes of one millisecond in order.
    id: `${String(++writesLogged).padStart(9, '0')}-${newId()}`,
    method: request.method ?? 'GET',
    url,
    ...(originalUrl !== url && { original_url: originalUrl }),
    marker: MARKER_PREFIX,
    at: at.toISOString(),
    status,
    values,
    restores,
  };
}

export function noticesOfWrites({ allowsWrites, submit, allowedRequests, isPractice }: Plan): string[] {
  const places = [
    ...(submit.length > 0 ? [`at ${listSome(submit, 3)}`] : []),
    ...(allowedRequests.length > 0 ? [`for ${plural(allowedRequests.length, 'chosen request')}`] : []),
  ];
  if (isPractice || (!allowsWrites && places.length === 0)) return [];
  const where = allowsWrites || submit.includes('*') ? 'everywhere' : places.join(' and ');
  return [`Writes are allowed ${where}, so this scan may change data. Each one that is sent is logged.`];
}

/** Keeps both ends, because a probe is added to the end of a field's own value. */
function shortened(value: string): string {
  const half = MAX_VALUE_LENGTH / 2;
  return value.length <= MAX_VALUE_LENGTH
    ? value
    : truncate(value, half) + [...value.slice(-2 * half)].slice(-half).join('');
}
