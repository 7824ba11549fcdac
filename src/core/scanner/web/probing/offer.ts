import type { Unit } from '../../engine/step.js';
import { requestOf } from '../requests/request-of.js';
import type { RequestTemplate } from '../requests/request-template.js';

/** Hands a request template to the active checks and returns it as classified, or lists it as withheld. */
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
  // The template carries its class, so that the checks need not classify it again.
  const isQuery = write === undefined && template.method === 'POST' && template.purpose === undefined;
  const classed: RequestTemplate = {
    ...template,
    hazard: write ?? null,
    ...(isQuery ? { purpose: 'search' } : {}),
  };
  unit.share({ kind: 'request_template', data: classed });
  return classed;
}
