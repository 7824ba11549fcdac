import { NetError, RefusedError } from '../../../platform/net/errors.js';
import { messageOf } from '../../../shared/support/errors.js';
import type { Unit } from '../../engine/step.js';
import { pageOf } from '../pages/page.js';
import { fieldsOf, isWrite, type RequestTemplate, withFields } from '../requests/request-template.js';
import { sendTemplate } from './sender.js';

/** How long a stopped scan still works to put a form's values back. */
const GRACE_MS = 5000;

/** Runs probes of some request templates, and then sends once more what each form held before, however the probes end. */
export async function restoringAfter<Result>(
  templates: Iterable<RequestTemplate>,
  unit: Unit,
  probing: () => Promise<Result>,
): Promise<Result> {
  try {
    return await probing();
  } finally {
    await restore(templates, unit);
  }
}

export async function restore(templates: Iterable<RequestTemplate>, unit: Unit): Promise<void> {
  const writes = [...templates].filter(
    (one) => isWrite(one) && one.body && (one.edits || one.formOn !== null),
  );
  const patience = unit.signal.aborted ? GRACE_MS : undefined;
  for (const template of writes) {
    const signal = AbortSignal.timeout(patience ?? 6 * unit.gate.timeoutMs);
    try {
      if (template.edits || (await keepsWhatWasTyped(template, unit, signal)))
        await sendTemplate(unfilled(template), unit, { original: template, restores: true, signal });
    } catch (error) {
      // A withheld request was never probed, so it has nothing to restore.
      if (error instanceof RefusedError) continue;
      if (!(error instanceof NetError) && !signal.aborted) throw error;
      unit.notice(
        `The values of ${template.method} ${template.url} could not be put back: ${messageOf(error)}`,
      );
    }
  }
}

/** Whether a blank form now shows a value, and so edits a record. Sending any other blank form would add a record. */
async function keepsWhatWasTyped(
  template: RequestTemplate,
  unit: Unit,
  signal: AbortSignal,
): Promise<boolean> {
  const { formOn } = template;
  const filled = fieldsOf(template).filter(({ isFilled }) => isFilled);
  if (formOn === null || filled.length === 0) return false;
  const { forms } = pageOf(await unit.http.get(new URL(formOn), { signal }), unit);
  return forms
    .flatMap(({ fields }) => fields)
    .some(
      ({ name, type, value }) =>
        type !== 'select' && value !== '' && filled.some((one) => one.name === name && one.type === type),
    );
}

function unfilled(template: RequestTemplate): RequestTemplate {
  const fields = fieldsOf(template).map((field) => (field.isFilled ? { ...field, value: '' } : field));
  return withFields(template, fields);
}
