import { reassessSoon } from '../compliance/wake.js';
import type { Database } from '../store/sql.js';
import { reviewKnownExploited } from '../warnings/known-exploited.js';

/** Brings up to date what is derived from a project's findings. Give it the transaction that changed them. */
export async function afterFindingsChanged(trx: Database, projectId: string): Promise<void> {
  await reviewKnownExploited(trx, projectId);
  await reassessSoon(trx, projectId);
}
