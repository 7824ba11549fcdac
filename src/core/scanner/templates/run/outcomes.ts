import { NetError, RefusedError } from '../../../platform/net/errors.js';
import { WithheldError } from '../../../platform/net/writes/policy.js';
import { groupBy } from '../../../shared/support/group.js';
import { plural } from '../../../shared/support/text.js';
import { NoListener } from '../../engine/callbacks.js';
import type { Unit } from '../../engine/step.js';
import { COMMUNITY_TEMPLATES } from '../feed-names.js';
import { BoundExceeded, Unsupported } from '../language/values.js';
import type { Signature } from '../signature.js';
import { checksOf } from './report.js';

/** Accounts for every signature of a unit: run to its end, left alone, or cut short. */
export class Outcomes {
  private readonly tried = new Set<Signature>();
  private readonly leftAlone: { signature: Signature; reason: string; place?: string }[] = [];
  private readonly missed = new Map<Signature, string>();

  constructor(private readonly unit: Unit) {}

  /** Runs a signature, and notes why it ended early if it did. */
  async attempt(signature: Signature, run: () => Promise<void>): Promise<void> {
    this.tried.add(signature);
    await run().catch((error: unknown) => this.note(signature, error));
  }

  /** Throws an error that is not one signature's alone. */
  note(signature: Signature, error: unknown, place?: string): void {
    if (error instanceof WithheldError && signature.source !== 'built-in')
      this.unit.withhold({ ...error.withheld, found_on: null });
    if (error instanceof RefusedError) this.leftAlone.push({ signature, reason: error.denial.reason, place });
    else if (error instanceof Unsupported)
      this.leftAlone.push({ signature, reason: `Not tested: ${error.message}` });
    else if (error instanceof NoListener && error.status === 'skipped')
      this.leftAlone.push({ signature, reason: error.message });
    else if (error instanceof BoundExceeded)
      this.miss(signature, `A template was stopped because ${error.message}`);
    else if (error instanceof NetError || error instanceof NoListener) this.miss(signature, error.message);
    else throw error;
  }

  miss(signature: Signature, cause: string): void {
    if (!this.missed.has(signature)) this.missed.set(signature, cause);
  }

  cover(): void {
    const { unit, tried, missed } = this;
    const skips = groupBy(this.leftAlone, (one) => `${one.place} ${one.reason}`);
    for (const alike of skips.values()) {
      const { reason, place } = alike[0] ?? {};
      unit.cover({
        status: 'skipped',
        reason,
        place,
        checks: checksOf(alike.map(({ signature }) => signature)),
      });
    }
    // A signature with a path that may not be requested is not complete for the folder either.
    const untried = new Set(this.leftAlone.map(({ signature }) => signature));
    const completed = [...tried].filter((signature) => !untried.has(signature) && !missed.has(signature));
    if (missed.size > 0) {
      const [cause] = missed.values();
      const reason = `${missed.size} of ${plural(tried.size, 'signature')} could not be tested: ${cause}`;
      const status = completed.length > 0 ? 'partial' : 'failed';
      unit.cover({ status, reason, checks: checksOf(missed.keys()) });
    }
    // The feed's are too many to list.
    const own = completed.filter(({ source }) => source !== 'feed');
    const checks = [...checksOf(own), ...(own.length < completed.length ? [COMMUNITY_TEMPLATES] : [])];
    if (checks.length > 0) unit.cover({ status: 'completed', checks });
    else if (missed.size === 0 && tried.size > 0)
      unit.cover({
        status: 'skipped',
        reason: 'Each signature has a path here that may not be requested (see --exclude and --allow-writes)',
      });
  }
}
