import type { Actor } from '../../access/accounts/actor.js';
import { audit } from '../../access/accounts/audit.js';
import { assertCanChange, chooseProject } from '../../access/projects/access.js';
import type { Database } from '../../platform/store/sql.js';
import type { Store } from '../../platform/store/store.js';
import { wasSeen } from '../../shared/contracts/finding.js';
import type { FreshCredentials } from '../../shared/contracts/request.js';
import { ParapetError } from '../../shared/support/errors.js';
import { plural } from '../../shared/support/text.js';
import { chooseInOneProject } from '../findings/choose.js';
import { listFindings } from '../findings/list.js';
import { findingsOfScan } from '../findings/of-scan.js';
import { createScan } from './lifecycle.js';
import { chooseScan, getScanEntry } from './list.js';
import { assertRoomInQueue, type Requester } from './requester.js';
import { planRetests } from './retest.js';

export interface RetestRequest {
  findings?: string[];
  scan?: string;
  all?: boolean;
  project?: string;
  credentials?: FreshCredentials;
}

interface Chosen {
  projectId: string;
  findingIds: string[];
}

/** Makes the retests pending. They use up no quota, and are let into the queue together or not at all. */
export async function startRetest(
  store: Store,
  requester: Requester,
  wanted: RetestRequest,
): Promise<Chosen & { scans: { id: string; retests: number }[] }> {
  const { actor } = requester;
  const chosen = await choose(store.db, actor, wanted);
  await assertCanChange(store.db, actor, chosen.projectId);

  const scans: { id: string; retests: number }[] = [];
  for (const plan of await planRetests(store, chosen.findingIds, wanted.credentials, actor)) {
    const retests = plan.retests?.length ?? 0;
    const id = await createScan(store, plan, requester, async (trx, scanId) => {
      if (scans.length === 0) await assertRoomInQueue(trx, actor);
      await audit(trx, actor, 'scan.retest', scanId, plural(retests, 'finding'));
    });
    scans.push({ id, retests });
  }
  return { ...chosen, scans };
}

async function choose(
  db: Database,
  actor: Actor,
  { findings, scan, all, project }: RetestRequest,
): Promise<Chosen> {
  if ([findings, scan, all].filter(Boolean).length !== 1) {
    throw new ParapetError('Say what to retest in one way: findings by their ids, --scan ID or --all.');
  }
  if (scan !== undefined) {
    const entry = await getScanEntry(db, await chooseScan(db, actor, { id: scan, project }, 'change'));
    const seen = (await findingsOfScan(db, entry)).filter(
      (finding) => finding.status !== 'false_positive' && wasSeen(finding),
    );
    return { projectId: entry.project_id, findingIds: seen.map(({ id }) => id) };
  }
  if (findings === undefined) {
    const chosen = await chooseProject(db, actor, project, 'change');
    const unsettled = await listFindings(db, chosen, { unsettled: true });
    return { projectId: chosen.id, findingIds: unsettled.map(({ id }) => id) };
  }
  return chooseInOneProject(db, actor, findings, project);
}
