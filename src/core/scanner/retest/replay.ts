import type { Sender } from '../../platform/net/http/send-options.js';
import type { CheckInfo } from '../engine/check.js';
import type { RetestClient, Verdict } from '../engine/retest-rules.js';
import type { ScanContext } from '../engine/running-unit.js';
import type { Task } from '../engine/step.js';
import { familyOf } from '../places/fingerprint.js';
import { controlOf } from '../web/classifier/record-control.js';
import { type DueReproduction, RetestUnit } from './retest-unit.js';
import { applyRules, type FindingRetest } from './verdict.js';
import { WatchedHttp, type WatchedResponse } from './watched-http.js';

export interface ScheduledRetest extends DueReproduction {
  retests: Set<FindingRetest>;
  /** It runs on the origin to which its place now redirects, where a flaw has another fingerprint. */
  hasMoved?: boolean;
}

interface ReplayOptions {
  sender: Sender;
  checkOf(id: string): Partial<CheckInfo> | undefined;
  /** Only earlier findings are recorded. */
  isEarlier(fingerprint: string): boolean;
  onFollowUp(task: Task<unknown>, input: unknown): void;
  /** Called if every check found the place withdrawn. */
  onWithdrawn(unit: ScheduledRetest, seen: readonly WatchedResponse[]): void;
}

/** Runs one reproduction, records the findings that show again, and gives a verdict on each of the others. */
export async function replay(
  stored: ScheduledRetest,
  retests: readonly FindingRetest[],
  scan: ScanContext,
  client: RetestClient,
  options: ReplayOptions,
): Promise<Map<FindingRetest, Verdict>> {
  const { recorder } = scan;
  const { task, input, reproduction } = stored;
  const unit = { ...stored, input: (await task.retest?.refresh?.(input, client)) ?? input };
  const http = new WatchedHttp(client.http);
  const findings = retests.map(({ finding }) => finding);
  const shown = new Set<string>();
  const unlisted = new Set<string>();
  const run = new RetestUnit(unit, scan, http, {
    ...options,
    checks: new Set(findings.map(({ check }) => check)),
    onDetection(check, detection) {
      shown.add(check.id);
      // A retest has not crawled, so the stored control knows the site better.
      const responses = http.seen.map(({ response }) => response);
      const control = () => reproduction.control ?? controlOf(detection, responses, scan.notes);
      const shownAs = recorder.fingerprintOf(check, detection);
      // The request that once showed a flaw shows the same one, whatever its route is now taken to be.
      const own = findings.filter(({ fingerprint }) => familyOf(fingerprint) === familyOf(shownAs));
      for (const { fingerprint, route } of own.length > 0 ? own : [{ ...detection, fingerprint: shownAs }]) {
        if (!options.isEarlier(fingerprint)) continue;
        const routed = { ...detection, route: route ?? detection.route };
        recorder.detection(unit, check, routed, control, reproduction.identity, fingerprint);
        if (!recorder.hasSeen(fingerprint)) unlisted.add(fingerprint);
      }
    },
  });
  const byCheck = await run.run();
  if ([...byCheck.values()].every(({ reach }) => reach === 'withdrawn')) options.onWithdrawn(unit, http.seen);

  const verdicts = new Map<FindingRetest, Verdict>();
  for (const retest of retests) {
    const { check, fingerprint } = retest.finding;
    const verdict = byCheck.get(check);
    const keepOpen = (reason: string) => verdicts.set(retest, { isClear: false, reason });
    if (unit.hasMoved && shown.has(check)) keepOpen(`The flaw has moved to ${reproduction.place}`);
    else if (unlisted.has(fingerprint)) keepOpen('The flaw still shows, among more findings than are listed');
    else if (run.stillShows(check) && !recorder.hasSeen(fingerprint))
      keepOpen('The flaw still shows there, in another form');
    // A flaw that has shown again was reached, however its page looks now.
    else if (run.stillShows(check)) scan.cover(unit, { status: 'completed', checks: [check] });
    else if (verdict) verdicts.set(retest, await applyRules(verdict, retest, run));
  }
  return verdicts;
}
