import type { Unit } from '../../engine/step.js';
import { requestOf } from '../requests/request-of.js';
import type { RequestTemplate } from '../requests/request-template.js';

/** Hands an operation to the active checks, or lists it as withheld. Gives it as they get it, if they do. */
export function offer(
  template: RequestTemplate,
  foundOn: string | null,
  unit: Unit,
): RequestTemplate | undefined {
  const { write, withheld } = unit.http.classify(requestOf(template));
  if (withheld) {
    unit.withhold({ ...withheld, found_on: foundOn });
    return undefined;
  }
  // With its class written on it, the checks can take care with a write without asking again.
  const isQuery = write === undefined && template.method === 'POST' && template.purpose === undefined;
  const classed: RequestTemplate = {
    ...template,
    hazard: write ?? null,
    ...(isQuery ? { purpose: 'search' } : {}),
  };
  unit.share({ kind: 'operation', data: classed });
  return classed;
}
