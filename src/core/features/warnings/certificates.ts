import type { JobHandler } from '../../platform/jobs/job.js';
import { enqueueJob } from '../../platform/jobs/timetable.js';
import { formatEndpoint } from '../../platform/net/host.js';
import type { ServedCertificateRow } from '../../platform/store/monitoring-tables.js';
import { type Database, now } from '../../platform/store/sql.js';
import { observationsOf } from '../../results/scans/report.js';
import type { Severity } from '../../shared/contracts/finding.js';
import { type CertificateSummary, renewalWindowMs } from '../../shared/contracts/tls.js';
import { assetAt } from './asset-at.js';
import type { EndedScan } from './ended-scan.js';
import { raiseWarning, recover } from './raise.js';

const PER_TRANSACTION = 100;

/** Each stage begins when that share of the renewal window is left. */
const STAGES: [severity: Severity, share: number][] = [
  ['medium', 1],
  ['high', 1 / 4],
  ['critical', 0],
];

type Served = Pick<CertificateSummary, 'subject' | 'issuer' | 'sha256' | 'not_before' | 'not_after'> & {
  /** The `--asset` name that it was scanned under. */
  asset: string | null;
};

type Place = Pick<ServedCertificateRow, 'project_id' | 'host' | 'port'>;

/** Remembers what each service presented, so that its expiry is warned of even if no other scan runs. */
export async function noteCertificates(trx: Database, scan: EndedScan): Promise<void> {
  for (const { host, port, certificate, other_certificates } of await observationsOf(trx, scan.id, 'tls')) {
    if (!certificate) continue;
    const { subject, issuer, sha256, not_before, not_after } = other_certificates.reduce(
      (soonest, other) => (other.not_after < soonest.not_after ? other : soonest),
      certificate,
    );
    const served: Served = { subject, issuer, sha256, not_before, not_after, asset: scan.assetOn(host) };
    const place = { project_id: scan.projectId, host, port };
    const earlier = await trx
      .selectFrom('served_certificates')
      .selectAll()
      .where((eb) => eb.and(place))
      .executeTakeFirst();
    if (earlier && earlier.scanned_at > scan.startedAt) continue;
    if (earlier && servedIn(earlier).sha256 !== sha256)
      await withdraw(trx, earlier, 'Another certificate is served now.');

    const facts = { certificate: JSON.stringify(served), scanned_at: scan.startedAt, review_at: now() };
    await trx
      .insertInto('served_certificates')
      .values({ ...place, ...facts })
      .onConflict((conflict) => conflict.columns(['project_id', 'host', 'port']).doUpdateSet(facts))
      .execute();
    const next = await review(trx, { ...place, ...facts });
    if (next) await enqueueJob(trx, 'certificates', scan.projectId, next);
  }
}

/** Forgets the certificates of ports that a scan found closed. */
export async function forgetCertificates(
  trx: Database,
  project_id: string,
  host: string,
  isShut: (port: number) => boolean,
): Promise<void> {
  const rows = await trx
    .selectFrom('served_certificates')
    .selectAll()
    .where((eb) => eb.and({ project_id, host }))
    .execute();
  for (const row of rows) if (isShut(row.port)) await withdraw(trx, row, 'The port is no longer open.');
}

/** Warns of a project's certificates as they near expiry. It contacts no host. */
export const certificatesJob: JobHandler = async ({ store: { db } }, projectId) => {
  const waiting = (from: Database) =>
    from
      .selectFrom('served_certificates')
      .selectAll()
      .where('project_id', '=', projectId)
      .where('review_at', 'is not', null)
      .orderBy('review_at');
  await db.transaction().execute(async (trx) => {
    const due = await waiting(trx).where('review_at', '<=', now()).limit(PER_TRANSACTION).execute();
    for (const row of due) await review(trx, row);
  });
  return (await waiting(db).limit(1).executeTakeFirst())?.review_at ?? null;
};

/** Raises the warning for a certificate's current stage, and returns when the next stage starts. */
async function review(trx: Database, row: ServedCertificateRow): Promise<string | null> {
  const served = servedIn(row);
  const end = Date.parse(served.not_after);
  const stages = STAGES.map(([severity, share]) => ({
    severity,
    from: end - share * Math.max(renewalWindowMs(served), 0),
  }));
  const time = Date.now();
  const next = stages.find(({ from }) => from > time);
  const review_at = next ? new Date(next.from).toISOString() : null;
  const { numUpdatedRows } = await trx
    .updateTable('served_certificates')
    .set({ review_at })
    .where((eb) => eb.and({ ...placeOf(row), certificate: row.certificate }))
    .executeTakeFirst();
  const severity = stages.findLast(({ from }) => from <= time)?.severity;
  if (!severity || numUpdatedRows === 0n) return review_at;

  const endpoint = formatEndpoint(row);
  const ending = `${end <= time ? 'expired' : 'expires'} on ${served.not_after.slice(0, 10)}`;
  await raiseWarning(trx, {
    projectId: row.project_id,
    assetId: await assetAt(trx, row.project_id, {
      host: row.host,
      asset: served.asset,
      location: formatEndpoint(row),
    }),
    key: keyOfWarning(row),
    type: 'certificate_expiry',
    severity,
    title: `The certificate of ${endpoint} ${ending}`,
    description: `The scan of ${row.scanned_at.slice(0, 10)} was the last to see it. If it has been renewed since, scan the service again.`,
    source: 'Network Scan',
    affectedServices: [endpoint],
    indicators: [`Subject: ${served.subject}`, `Issuer: ${served.issuer}`, `SHA-256: ${served.sha256}`],
    isStanding: true,
  });
  return review_at;
}

async function withdraw(trx: Database, row: ServedCertificateRow, note: string): Promise<void> {
  await trx
    .deleteFrom('served_certificates')
    .where((eb) => eb.and(placeOf(row)))
    .execute();
  await recover(trx, row.project_id, [keyOfWarning(row)], note);
}

function servedIn({ certificate }: ServedCertificateRow): Served {
  return JSON.parse(certificate);
}

function placeOf({ project_id, host, port }: Place): Place {
  return { project_id, host, port };
}

function keyOfWarning(row: ServedCertificateRow): string {
  return `certificate_expiry ${formatEndpoint(row)} ${servedIn(row).sha256}`;
}
