import { NetError, RefusedError } from '../../../platform/net/errors.js';
import { messageOf } from '../../../shared/support/errors.js';
import type { Unit } from '../../engine/step.js';
import { pageOf } from '../pages/page.js';
import { isWrite, type Operation } from '../requests/request-template.js';
import { sendOperation } from './sender.js';

/** How long a stopped scan still works to put a form's values back. */
const GRACE_MS = 5000;

/** Runs probes of some operations, and then sends once more what each form held before, however the probes end. */
export async function restoringAfter<Result>(
  operations: Iterable<Operation>,
  unit: Unit,
  probing: () => Promise<Result>,
): Promise<Result> {
  try {
    return await probing();
  } finally {
    const writes = [...operations].filter(
      (one) => isWrite(one) && one.body && (one.edits || one.formOn !== null),
    );
    if (writes.length > 0) await restoreAll(writes, unit);
  }
}

async function restoreAll(operations: readonly Operation[], unit: Unit): Promise<void> {
  const patience = unit.signal.aborted ? GRACE_MS : undefined;
  for (const operation of operations) {
    const signal = AbortSignal.timeout(patience ?? 6 * unit.gate.timeoutMs);
    try {
      if (operation.edits || (await keepsWhatWasTyped(operation, unit, signal)))
        await sendOperation(unfilled(operation), unit, { original: operation, restores: true, signal });
    } catch (error) {
      // What is withheld was never probed.
      if (error instanceof RefusedError) continue;
      if (!(error instanceof NetError) && !signal.aborted) throw error;
      unit.notice(
        `The values of ${operation.method} ${operation.url} could not be put back: ${messageOf(error)}`,
      );
    }
  }
}

/** A blank form that now shows a value edits one that was empty. Any other would only add an empty record. */
async function keepsWhatWasTyped(
  { body, formOn }: Operation,
  unit: Unit,
  signal: AbortSignal,
): Promise<boolean> {
  const filled = body?.type === 'json' ? [] : (body?.fields ?? []).filter(({ isFilled }) => isFilled);
  if (formOn === null || filled.length === 0) return false;
  const { forms } = pageOf(await unit.http.get(new URL(formOn), { signal }), unit);
  return forms
    .flatMap(({ fields }) => fields)
    .some(
      ({ name, type, value }) =>
        type !== 'select' && value !== '' && filled.some((one) => one.name === name && one.type === type),
    );
}

function unfilled(operation: Operation): Operation {
  const { body } = operation;
  if (!body || body.type === 'json') return operation;
  const fields = body.fields.map((field) => (field.isFilled ? { ...field, value: '' } : field));
  return { ...operation, body: { ...body, fields } };
}
