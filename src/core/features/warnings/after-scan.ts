import { bracketed } from '../../platform/net/host.js';
import { type Database, now } from '../../platform/store/sql.js';
import type { Plan } from '../../scanner/engine/plan.js';
import { assetNameAt } from '../../scanner/places/asset-name.js';
import { noteCertificates } from './certificates.js';
import type { EndedScan } from './ended-scan.js';
import { notePorts } from './ports.js';

/** Warns of what a scan shows to have changed, in the transaction that ends it. */
export async function warnAfterScan(trx: Database, id: string, plan: Plan): Promise<void> {
  const { started_at } = await trx
    .selectFrom('scans')
    .select('started_at')
    .where('id', '=', id)
    .executeTakeFirstOrThrow();
  const scan: EndedScan = {
    id,
    projectId: plan.project.id,
    startedAt: started_at ?? now(),
    plan,
    assetOn: (host) => assetNameAt(bracketed(host), plan.asset),
  };
  await notePorts(trx, scan);
  await noteCertificates(trx, scan);
}
