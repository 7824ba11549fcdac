// One CVE on one site is one finding, whether a version, a template or another tool shows it. The stronger confidence wins.

import { type Database, storable } from '../../platform/store/sql.js';
import type { Sighting } from '../../scanner/engine/batch.js';
import { mayBePatched } from '../../scanner/intel/exploitation.js';
import { type ReportedFlaw, reportedFlawSchema } from '../../shared/contracts/finding.js';
import { countSightings, type Seen } from './sightings.js';
import { isStronger } from './strengthen.js';

/** Merges further reports into a running scan's own sightings. */
export async function corroborate(trx: Database, seen: Seen, reports: readonly Sighting[]): Promise<void> {
  for (const { id, flaw: other } of reports) {
    const row = await trx
      .selectFrom('sightings')
      .select(['finding_id', 'flaw'])
      .where('id', '=', id)
      .executeTakeFirst();
    if (!row) continue;
    const flaw = merged(reportedFlawSchema.parse(JSON.parse(row.flaw)), other);
    const change = { severity: flaw.severity, flaw: JSON.stringify(flaw) };
    await trx.updateTable('sightings').set(change).where('id', '=', id).execute();
    if (seen.mode !== 'live') continue;
    await countSightings(trx, seen, [id]);
    await trx
      .updateTable('findings')
      .set({
        title: storable(flaw.title),
        location: storable(flaw.location),
        may_be_patched: mayBePatched(flaw) ? 1 : 0,
      })
      .where('id', '=', row.finding_id)
      .execute();
  }
}

/** Of two that are as sure, the one that knows the version comes first, so that their order makes no difference. */
function merged(a: ReportedFlaw, b: ReportedFlaw): ReportedFlaw {
  const isSecondBetter = isStronger(b, a) || (!isStronger(a, b) && !a.component && b.component !== null);
  const [best, other] = isSecondBetter ? [b, a] : [a, b];
  const rated = best.cvss === null ? other : best;
  return {
    ...best,
    component: best.component ?? other.component,
    remediation: !best.component && other.component ? other.remediation : best.remediation,
    cwe: [...new Set([...best.cwe, ...other.cwe])],
    cvss: rated.cvss,
    cvss_vector: rated.cvss_vector,
    references: [...new Set([...best.references, ...other.references])],
  };
}
