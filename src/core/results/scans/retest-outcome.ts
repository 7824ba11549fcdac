import type { Database } from '../../platform/store/sql.js';
import type { Verdict } from '../../shared/contracts/finding.js';
import { isActive } from '../../shared/contracts/scan.js';
import { findingsOfScan } from '../findings/of-scan.js';
import { getScanEntry } from './list.js';

export interface RetestOutcome {
  verdict: Verdict;
  reason: string | null;
}

/** For a finding for which `startRetest` starts no scan. */
export const NOTHING_TO_RETEST: RetestOutcome = {
  verdict: 'cannot_tell',
  reason: "No check of Parapet's found it, so there is nothing to replay",
};

/** What a retest says of one of its findings. Undefined while it runs. */
export async function outcomeOfRetest(
  db: Database,
  scanId: string,
  findingId: string,
): Promise<RetestOutcome | undefined> {
  const scan = await getScanEntry(db, scanId);
  if (isActive(scan.status)) return undefined;
  const [{ retest = null } = {}] = await findingsOfScan(db, scan, findingId);
  return { verdict: retest?.verdict ?? 'cannot_tell', reason: retest?.reason ?? scan.reason };
}
