import { RefusedError } from '../../platform/net/errors.js';
import { WithheldError } from '../../platform/net/writes/policy.js';
import { SEVERITIES } from '../../shared/catalogue/severities.js';
import { forEachConcurrently } from '../../shared/support/semaphore.js';
import { plural } from '../../shared/support/text.js';
import type { Detection } from '../engine/check.js';
import type { Unit } from '../engine/step.js';
import { isPathFailure, Requester } from '../web/probing/requester.js';
import type { Rule } from './match.js';
import type { SignatureRequest } from './probes.js';
import { isOfUser } from './probes.js';
import { TemplateRun } from './template-run.js';

const PROBES_AT_ONCE = 8;
/** This many 403s at the end, from a server that had been answering 404, mean that the scan is blocked. */
const REFUSALS_OF_A_BLOCK = 30;

/** Runs the probes of one folder, and accounts for every signature. */
export class Survey {
  private readonly requester: Requester;
  private readonly matches = new Map<SignatureRequest, [Rule, Detection][]>();
  private readonly unanswered: SignatureRequest[] = [];
  private readonly leftAlone = new Map<SignatureRequest, string>();
  private refusedInARow: SignatureRequest[] = [];
  private begun = 0;
  private hasSaidNotFound = false;

  constructor(
    private readonly probes: readonly SignatureRequest[],
    private readonly unit: Unit,
    /** The unit's size, where it shows its progress. */
    private readonly size = 0,
  ) {
    this.requester = new Requester(unit);
  }

  async run(): Promise<void> {
    try {
      const worstFirst = this.probes.toSorted((a, b) => severityRankOf(a) - severityRankOf(b));
      await forEachConcurrently(worstFirst, PROBES_AT_ONCE, (probe) => this.send(probe));
    } finally {
      // Also after a stop: what was found so far is kept.
      this.report();
    }
    this.cover();
  }

  private async send(probe: SignatureRequest): Promise<void> {
    const share = (count: number): number => Math.floor((this.size * count) / this.probes.length);
    this.unit.advance(share(this.begun + 1) - share(this.begun++));
    try {
      const run = new TemplateRun(probe, this.requester, this.unit);
      const { status } = await run.response();
      this.hasSaidNotFound ||= status === 404;
      if (status === 403) this.refusedInARow.push(probe);
      else this.refusedInARow = [];

      for (const rule of probe.rules) {
        const detection = await run.judge(rule);
        if (detection) this.matches.set(probe, [...(this.matches.get(probe) ?? []), [rule, detection]]);
      }
    } catch (error) {
      if (!isPathFailure(error)) throw error;
      if (error instanceof WithheldError && isOfUser(probe))
        this.unit.withhold({ ...error.withheld, found_on: null });
      if (error instanceof RefusedError) this.leftAlone.set(probe, error.denial.reason);
      else this.unanswered.push(probe);
    }
  }

  /** In the order of the paths, so that "the first match" does not depend on which response came first. */
  private report(): void {
    const reported = new Set<Rule['signature']>();
    for (const probe of this.probes) {
      for (const [{ signature, request }, detection] of this.matches.get(probe) ?? []) {
        const wantsOne = request['stop-at-first-match'] || signature.template['stop-at-first-match'];
        if (!wantsOne || !reported.has(signature)) this.unit.report(signature.check, detection);
        reported.add(signature);
      }
    }
  }

  private cover(): void {
    for (const [probe, reason] of this.leftAlone) {
      this.unit.cover({
        status: 'skipped',
        reason,
        place: probe.request.url.href,
        checks: checksOf([probe]),
      });
    }
    const isBlocked = this.hasSaidNotFound && this.refusedInARow.length >= REFUSALS_OF_A_BLOCK;
    const missed = [...this.unanswered, ...(isBlocked ? this.refusedInARow : [])];
    const incomplete = new Set(checksOf(missed));
    if (missed.length > 0) {
      const cause = isBlocked ? 'The server began to answer 403 to everything' : this.requester.lastFailure;
      const reason = `${missed.length} of ${plural(this.probes.length, 'path')} could not be tested: ${cause}`;
      const status = missed.length + this.leftAlone.size < this.probes.length ? 'partial' : 'failed';
      this.unit.cover({ status, reason, checks: [...incomplete] });
    }
    // A check with a path that may not be requested is not complete for the folder either.
    const untried = new Set(checksOf([...this.leftAlone.keys()]));
    const checks = checksOf(this.probes).filter((id) => !incomplete.has(id) && !untried.has(id));
    if (checks.length > 0) this.unit.cover({ status: 'completed', checks });
    else if (missed.length === 0)
      this.unit.cover({
        status: 'skipped',
        reason: 'Each signature has a path here that may not be requested (see --exclude and --allow-writes)',
      });
  }
}

function severityRankOf({ rules }: SignatureRequest): number {
  return Math.min(...rules.map(({ signature }) => SEVERITIES.indexOf(signature.check.severity)));
}

function checksOf(probes: readonly SignatureRequest[]): string[] {
  return [...new Set(probes.flatMap(({ rules }) => rules.map(({ signature }) => signature.check.id)))];
}
