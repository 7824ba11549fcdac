import { enqueueJob } from '../../platform/jobs/timetable.js';
import { type Database, inChunks } from '../../platform/store/sql.js';
import type { Threat } from '../../shared/contracts/finding.js';
import { groupBy } from '../../shared/support/group.js';
import { isCve } from './advisory.js';
import { threatRankOf } from './exploitation.js';
import { STARTER_KEV } from './starter/index.js';
import { entriesOf, feedRows } from './stored.js';

const FINDINGS_A_PAGE = 2000;

/** Gives the worst that is known of some CVEs. */
export type Threats = (cves: readonly string[]) => Threat | null;

/** Looks up these CVEs, and no others. */
export async function threatsOf(db: Database, ids: readonly string[]): Promise<Threats> {
  const cves = [...new Set(ids)].filter(isCve);
  if (cves.length === 0) return () => null;
  const hasKev = Boolean((await feedRows(db)).get('kev')?.generation);
  const kev = hasKev ? await entriesOf(db, 'kev', cves) : STARTER_KEV;
  const epss = await entriesOf(db, 'epss', cves);

  return (some) => {
    const listed = some.flatMap((id) => kev.get(id) ?? []);
    const [score] = some.map((id) => epss.get(id)).sort((a, b) => (b?.[0] ?? 0) - (a?.[0] ?? 0));
    if (listed.length === 0 && !score) return null;
    return {
      kev_added: listed.map(({ added }) => added).sort()[0] ?? null,
      ransomware: listed.some(({ ransomware }) => ransomware),
      epss: score?.[0] ?? null,
      epss_percentile: score?.[1] ?? null,
    };
  };
}

/** Recomputes the sort rank of stored findings after KEV or EPSS has changed. */
export async function rankFindings(db: Database): Promise<void> {
  const query = db.selectFrom('findings').select(['id', 'cves', 'threat_rank']).where('cves', 'is not', null);
  for (let after: string | undefined = ''; after !== undefined; ) {
    const rows = await query.where('id', '>', after).orderBy('id').limit(FINDINGS_A_PAGE).execute();
    const findings = rows.map((row) => ({ ...row, cves: row.cves?.split(' ') ?? [] }));
    const threats = await threatsOf(
      db,
      findings.flatMap(({ cves }) => cves),
    );
    for (const [threat_rank, alike] of groupBy(findings, ({ cves }) => threatRankOf(threats(cves)))) {
      const moved = alike.filter((finding) => finding.threat_rank !== threat_rank).map(({ id }) => id);
      await inChunks(moved, (ids) =>
        db.updateTable('findings').set({ threat_rank }).where('id', 'in', ids).execute(),
      );
    }
    after = findings.at(-1)?.id;
  }
  await enqueueJob(db, 'exploited', '');
}
