import { reassessSoon } from '../../features/compliance/wake.js';
import { reviewKnownExploited } from '../../features/warnings/known-exploited.js';
import type { Database } from '../../platform/store/sql.js';

/** Brings up to date what is derived from a project's findings. Give it the transaction that changed them. */
export async function afterFindingsChanged(trx: Database, projectId: string): Promise<void> {
  await reviewKnownExploited(trx, projectId);
  await reassessSoon(trx, projectId);
}
