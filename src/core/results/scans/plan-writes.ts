import { parseSubmitRule } from '../../platform/net/writes/submit-rule.js';
import type { Plan } from '../../scanner/engine/plan.js';
import type { ScanRequest } from '../../shared/contracts/request.js';
import { allowsAnyWrite } from '../../shared/contracts/schedule.js';

type Writes = Pick<Plan, 'submitsForms' | 'allowsWrites' | 'submit' | 'allowedRequests'>;

export function planWrites({ forms = true, allow_writes = false, submit = [] }: ScanRequest): Writes {
  for (const pattern of submit) parseSubmitRule(pattern);
  return {
    submitsForms: forms,
    allowsWrites: allow_writes,
    submit: [...new Set(submit.map((pattern) => pattern.trim()))],
    allowedRequests: [],
  };
}

/** The dashboard shows these too, so they name no flag. */
export function noticesOfNoForms(request: ScanRequest): string[] {
  if (request.forms !== false || !allowsAnyWrite(request)) return [];
  const others = request.allow_writes ? 'Action links, PUT, PATCH and DELETE' : 'Action links that match';
  return [`Forms are turned off, so none is sent, even where writes are allowed. ${others} are sent.`];
}
