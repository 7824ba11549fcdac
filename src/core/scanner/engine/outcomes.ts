import type { StepId } from '../../shared/catalogue/steps.js';
import { type Coverage, isGap, type ReasonCode } from '../../shared/contracts/coverage.js';
import type { ScanStatus, StepState } from '../../shared/contracts/scan.js';
import { plural, truncate } from '../../shared/support/text.js';
import { isUrl } from '../places/location.js';
import type { SignInError } from './sign-in-error.js';
import type { Outcome, Step } from './step.js';
import type { ScanStop } from './stop.js';

const REASONS_KEPT = 200;

/** How a scan ended. */
export interface Ending {
  status: ScanStatus;
  reason: string | null;
  /** The failure of a sign-in that ended it. */
  signIn?: SignInError;
}

interface Tally extends Outcome {
  firstPlace: string;
}

/** Counts coverage by step and reason, and derives from it the status of each step and of the scan. */
export class Outcomes {
  private readonly byStep = new Map<StepId, Map<string, Tally>>();
  /** By origin: the first gap of the crawl there, or null once it has read any page. */
  private readonly sites = new Map<string, Tally | null>();

  constructor(private readonly crawl: StepId | undefined) {}

  add({ step, status, reason, place }: Omit<Coverage, 'checks'>, code?: ReasonCode): void {
    const tallies = this.byStep.get(step) ?? new Map<string, Tally>();
    this.byStep.set(step, tallies);
    const exact = `${status} ${reason}`;
    const key = tallies.size < REASONS_KEPT || tallies.has(exact) ? exact : `${status} ${code}`;
    const tally = tallies.get(key) ?? { status, reason, code, places: 0, firstPlace: place };
    tally.places++;
    tallies.set(key, tally);

    if (step !== this.crawl || status === 'skipped') return;
    const url = place.replace(/^[A-Z]+ /, '');
    const site = isUrl(url) ? new URL(url).origin : place;
    if (isWork({ status })) this.sites.set(site, null);
    else if (!this.sites.has(site)) this.sites.set(site, { status, reason, places: 1, firstPlace: place });
  }

  of(step: StepId): Tally[] {
    return [...(this.byStep.get(step)?.values() ?? [])];
  }

  /** A gap in a step that it needs is a gap in this one: places may be missing. */
  stateOf(step: Step, needed: readonly StepId[]): StepState {
    const own = this.of(step.id);
    const inherited = needed.flatMap((id) => this.of(id));
    const gaps = own.some(isGap) ? own.filter(isGap) : needed.flatMap((id) => this.gapsFor(step, id));
    if (gaps.length > 0) {
      const hasWorked = own.some(isWork) || (!own.some(isGap) && inherited.some(isWork));
      return { id: step.id, status: hasWorked ? 'partial' : 'failed', reason: explain(gaps) };
    }
    if (own.some(isWork)) return { id: step.id, status: 'completed', reason: null };
    return { id: step.id, status: 'skipped', reason: own.length > 0 ? explain(own) : step.nothingToDo };
  }

  /** Whether the step and those that find its places have done some work, and missed none. */
  isThorough(step: Step): boolean {
    const all = [step.id, ...step.needs].flatMap((id) => this.of(id));
    return all.some(isWork) && !all.some(isGap);
  }

  ending(stop: ScanStop | undefined): Ending {
    if (stop?.kind === 'cancelled') return { status: 'cancelled', reason: stop.message };
    if (stop)
      return {
        status: stop.kind === 'fault' ? 'failed' : 'partial_success',
        reason: stop.message,
        signIn: stop.signIn,
      };

    const all = [...this.byStep.keys()].flatMap((step) => this.of(step));
    if (!all.some(isGap)) return { status: 'completed', reason: null };
    return { status: all.some(isWork) ? 'partial_success' : 'failed', reason: explain(all.filter(isGap)) };
  }

  private gapsFor(step: Step, needed: StepId): Tally[] {
    if (step.needsOnlySites && needed === this.crawl)
      return [...this.sites.values()].filter((gap) => gap !== null);
    return this.of(needed).filter(isGap);
  }
}

export function isWork({ status }: Pick<Outcome, 'status'>): boolean {
  return status === 'completed' || status === 'partial';
}

/** Names the commonest reason, with one of its places. */
function explain(tallies: readonly Tally[]): string {
  const commonest = tallies.reduce((most, tally) => (tally.places > most.places ? tally : most));
  const others = tallies.reduce((sum, { places }) => sum + places, 0) - 1;
  const first = `${truncate(commonest.firstPlace, 120)}: ${commonest.reason}`;
  return others > 0 ? `${first} (and ${plural(others, 'other place')})` : first;
}
