import type { ScanRequest } from '../contracts/request.js';
import type { Store } from '../store/store.js';
import { AuthorizationRequiredError } from '../support/errors.js';
import { ownerName } from '../support/owner.js';
import { confirmAuthorization, unconfirmedTargets } from './authorize.js';
import { createScan } from './lifecycle.js';
import { planScan } from './plan-scan.js';

export interface SubmitOptions {
  signal?: AbortSignal;
  /** Asks the user whether they are authorised to test these public hosts. */
  confirm?(subjects: string[]): Promise<boolean>;
}

/** Turns the owner's request into a pending scan, and gives its id. */
export async function submitScan(
  store: Store,
  request: ScanRequest,
  options: SubmitOptions = {},
): Promise<string> {
  const plan = await planScan(store.db, request);
  if (!request.authorized) {
    const subjects = await unconfirmedTargets(plan, options.signal ?? new AbortController().signal);
    if (subjects.length === 0) return createScan(store, plan);
    if (!(await options.confirm?.([...subjects, ...plan.widenedBy])))
      throw new AuthorizationRequiredError(subjects);
  }
  return createScan(store, await confirmAuthorization(store.db, plan, ownerName()));
}
