import { plural } from '../../shared/support/text.js';
import type { Absence } from '../engine/batch.js';
import type { CheckRetestRules, Replay, Verdict } from '../engine/retest-rules.js';
import type { EarlierFinding } from './earlier-finding.js';
import type { RetestUnit } from './retest-unit.js';

/** One finding that is being retested. */
export interface FindingRetest {
  finding: EarlierFinding;
  rules: CheckRetestRules;
  /** How many of its units have yet to run. */
  pending: number;
  verdicts: (Verdict & { place: string })[];
  /** The scan has looked everywhere else, and would have met a flaw that has only moved. */
  wasSought: boolean;
  /** The step's own work is not over, and may yet meet the flaw. */
  isEarly: boolean;
}

/** A finding is resolved only if every one of its reproductions ran to its end and showed nothing. */
export function absenceOf({ finding, verdicts }: FindingRetest): Absence | undefined {
  const clear = verdicts.find(({ isClear }) => isClear);
  const doubt = verdicts.find(({ isClear, reach }) => !isClear && !(reach === 'withdrawn' && clear));
  const deciding = doubt ?? clear;
  if (!deciding) return undefined;

  const places = finding.reproductions.length;
  const where = doubt ? deciding.place : plural(places, 'place');
  return {
    findingId: finding.id,
    change: doubt ? 'not_retested' : 'resolved',
    reason: places > 1 ? `${deciding.reason} (${where})` : deciding.reason,
    evidence: deciding.evidence,
  };
}

/** Applies the task's and the check's own rules to the verdict of a unit that showed nothing. */
export async function applyRules(verdict: Verdict, retest: FindingRetest, run: RetestUnit): Promise<Verdict> {
  const { evidence, reach } = verdict;
  const { unit, http, application } = run;
  if (reach === undefined) return verdict;
  const rules = unit.task.retest;
  const replay: Replay<unknown> = {
    input: unit.input,
    responses: http.seen.map(({ response }) => response),
    unanswered: http.unanswered,
    fetch: (url) => application.fetchOnce(url),
  };
  const doubt = reach !== 'blocked' && rules?.whyInconclusive?.(replay);
  if (doubt) return { isClear: false, reason: doubt, evidence };

  const [first] = replay.responses;
  if (!first) return verdict;
  const moved = rules?.whyMoved ? await rules.whyMoved(replay, verdict) : whyMoved(verdict, retest, run);
  if (moved === undefined) return verdict;
  // To have looked everywhere counts only on the same site.
  const isSameSite =
    retest.wasSought && (await application.isSiteUnchanged(first.url).catch(() => false)) !== false;
  return isSameSite
    ? { isClear: true, reason: `${moved}, and the scan met the flaw nowhere else on this origin`, evidence }
    : {
        isClear: false,
        reach: 'withdrawn',
        reason: `${moved}, so the flaw may only have moved. A complete scan can tell`,
        evidence,
      };
}

/** Gives a reason if the check no longer found its subject at the place. */
function whyMoved(
  { isClear, reach, reason, code }: Verdict,
  { finding, rules }: FindingRetest,
  run: RetestUnit,
): string | undefined {
  const { seen } = run.http;
  const [first] = seen;
  if (!isClear || !first) return code === 'may-have-moved' ? reason : undefined;
  if (reach === 'gone') {
    if (first.code === 'moved') return rules.isFixedByHttps ? undefined : reason;
    return (finding.isOfOrigin || rules.mayMove) && !run.isExposure(finding.check) ? reason : undefined;
  }
  const unseen = rules.whyUnseen?.(first.response, finding.parameter) ?? whyAllRejected(run);
  if (unseen) return unseen;
  const needsPage = (finding.isOfOrigin && !finding.showedOnRedirect) || run.unit.task.retest?.needsPage;
  return needsPage && seen.every((one) => one.code === 'redirect') ? 'The page now redirects' : undefined;
}

/** If the application rejects the whole request, no probe has reached its insertion point. */
function whyAllRejected({ unit, http }: RetestUnit): string | undefined {
  if (!unit.task.retest?.needsAcceptedRequest || unit.reproduction.errorStatus !== null) return undefined;
  const direct = http.seen.filter(({ isLanding }) => !isLanding).map(({ response }) => response);
  const writes = direct.filter(({ request }) => request.body !== undefined);
  const tries = writes.length > 0 ? writes : direct;
  return tries[0] && tries.every(({ status }) => status >= 400)
    ? `Even ordinary values are now answered with ${tries[0].status}`
    : undefined;
}
