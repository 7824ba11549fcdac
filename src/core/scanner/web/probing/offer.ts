import type { Unit } from '../../engine/step.js';
import { requestOf } from '../requests/request-of.js';
import type { Operation } from '../requests/request-template.js';

/** Hands an operation to the active checks, or lists it as withheld. Gives it as they get it, if they do. */
export function offer(operation: Operation, foundOn: string | null, unit: Unit): Operation | undefined {
  const { write, withheld } = unit.http.classify(requestOf(operation));
  if (withheld) {
    unit.withhold({ ...withheld, found_on: foundOn });
    return undefined;
  }
  // With its class written on it, the checks can take care with a write without asking again.
  const isQuery = write === undefined && operation.method === 'POST' && operation.purpose === undefined;
  const classed: Operation = {
    ...operation,
    hazard: write ?? null,
    ...(isQuery ? { purpose: 'search' } : {}),
  };
  unit.share({ kind: 'operation', data: classed });
  return classed;
}
