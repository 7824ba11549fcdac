import type { Plan } from '../engine/plan.js';
import { afterFindingsChanged } from '../findings/aftermath.js';
import { assetNameAt } from '../findings/asset-name.js';
import { bracketed } from '../net/host.js';
import { type Database, now } from '../store/sql.js';
import { noteCertificates } from './certificates.js';
import type { EndedScan } from './ended-scan.js';
import { notePorts } from './ports.js';

/** Warns of what a scan shows to have changed, in the transaction that ends it. */
export async function warnAfterScan(trx: Database, id: string, plan: Plan): Promise<void> {
  if (plan.isEphemeral) return;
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
  await afterFindingsChanged(trx, scan.projectId);
}
