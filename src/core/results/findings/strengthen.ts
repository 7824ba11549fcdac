import type { Database } from '../../platform/store/sql.js';
import { confidenceSchema, type ReportedFlaw } from '../../shared/contracts/finding.js';
import { groupBy } from '../../shared/support/group.js';
import { pluck } from '../../shared/support/objects.js';
import { counts } from './inventory.js';

interface Read {
  row: { id: string; source: string; seen_at: string; opened_at: string };
  flaw: ReportedFlaw;
}

/** Raises each CVE to the confidence with which another source had last reported it, since the finding was opened. */
export async function strengthen(db: Database, read: readonly Read[]): Promise<void> {
  const weak = read.filter(({ flaw }) => flaw.cve.includes(flaw.check) && flaw.confidence !== 'confirmed');
  if (weak.length === 0) return;
  const sources = [...new Set(weak.map(({ row }) => row.source))];
  const others = await db
    .selectFrom('sightings')
    .select(['finding_id', 'source', 'seen_at', 'flaw'])
    .where('finding_id', 'in', pluck(pluck(weak, 'row'), 'id'))
    .$if(sources.length === 1, (query) => query.where('source', 'not in', sources))
    .where(counts('sightings.scan_id'))
    .orderBy('seen_at')
    .execute();
  const byFinding = groupBy(others, ({ finding_id }) => finding_id);
  for (const one of weak) {
    const { id, source, seen_at, opened_at } = one.row;
    const earlier = (byFinding.get(id) ?? []).filter(
      (other) => other.source !== source && other.seen_at >= opened_at && other.seen_at <= seen_at,
    );
    for (const latest of new Map(earlier.map((other) => [other.source, other])).values()) {
      const { confidence, evidence }: ReportedFlaw = JSON.parse(latest.flaw);
      if (!isStronger({ confidence }, one.flaw)) continue;
      const account = `On ${latest.seen_at.slice(0, 10)}, ${latest.source} reported it as ${confidence}: ${evidence.summary}`;
      const summary = `${one.flaw.evidence.summary}\n\n${account}`;
      one.flaw = { ...one.flaw, confidence, evidence: { ...one.flaw.evidence, summary } };
    }
  }
}

export function isStronger(
  a: Pick<ReportedFlaw, 'confidence'>,
  b: Pick<ReportedFlaw, 'confidence'>,
): boolean {
  return confidenceSchema.options.indexOf(a.confidence) < confidenceSchema.options.indexOf(b.confidence);
}
