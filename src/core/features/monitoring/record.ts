import { setTimeout as delay } from 'node:timers/promises';
import type { MonitorRow } from '../../platform/store/monitoring-tables.js';
import type { Database } from '../../platform/store/sql.js';
import { MONITOR } from '../../shared/catalogue/monitoring.js';
import type { ServiceCheck } from '../../shared/contracts/monitoring.js';
import { raiseWarning, recover } from '../warnings/raise.js';
import { addSamples, type Reading } from './samples.js';
import type { Transition } from './transition.js';

// SQLite has one writer at a time: short transactions with gaps between them let the API's writes through.
const PER_TRANSACTION = 25;
const GAP_MS = 20;

export interface Checked extends Transition {
  monitor: MonitorRow;
}

export function outageKey(assetId: string): string {
  return `asset_down ${assetId}`;
}

export async function recordChecks(db: Database, checks: readonly Checked[]): Promise<void> {
  for (let start = 0; start < checks.length; start += PER_TRANSACTION) {
    if (start > 0) await delay(GAP_MS);
    await db.transaction().execute(async (trx) => {
      const readings = new Map<string, Reading>();
      for (const check of checks.slice(start, start + PER_TRANSACTION)) {
        if ((await record(trx, check)) && check.reading) readings.set(check.monitor.asset_id, check.reading);
      }
      await addSamples(trx, 'monitor', readings);
    });
  }
}

/** False if the monitor was changed or turned off meanwhile, in which case the check is discarded. */
async function record(trx: Database, { monitor, changes, reading }: Checked): Promise<boolean> {
  const { asset_id, project_id, due_at, status: before } = monitor;
  const { numUpdatedRows } = await trx
    .updateTable('monitors')
    .set(changes)
    .where((eb) => eb.and({ asset_id, due_at }))
    .executeTakeFirst();
  if (numUpdatedRows === 0n) return false;

  if (changes.status === 'offline' && before !== 'offline')
    await warnOfOutage(trx, monitor, JSON.parse(changes.services ?? '[]'));
  if (reading?.availability && (before === 'offline' || before === null))
    await recover(trx, project_id, [outageKey(asset_id)], 'It answers again.');
  return true;
}

async function warnOfOutage(
  trx: Database,
  { asset_id, project_id }: MonitorRow,
  services: ServiceCheck[],
): Promise<void> {
  const { name } = await trx
    .selectFrom('assets')
    .select('name')
    .where('id', '=', asset_id)
    .executeTakeFirstOrThrow();
  const stopped = services.filter(({ status }) => status === 'stopped');
  await raiseWarning(trx, {
    projectId: project_id,
    assetId: asset_id,
    key: outageKey(asset_id),
    type: 'asset_down',
    title: `${name} is down`,
    description: `None of its monitored services accepted a connection in ${MONITOR.failuresForOffline} checks in a row.`,
    source: 'Monitoring',
    affectedServices: stopped.map(({ name, port }) => `${name}:${port}`),
    indicators: stopped.map(({ port, reason }) => `Port ${port}: ${reason}`),
  });
}
