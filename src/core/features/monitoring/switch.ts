import type { Actor } from '../../access/accounts/actor.js';
import { audit } from '../../access/accounts/audit.js';
import { assertCanChange, isVisible } from '../../access/projects/access.js';
import { listAuthorizations, recordAuthorizations } from '../../access/projects/authorizations.js';
import { getProjectById } from '../../access/projects/projects.js';
import { enqueueJob } from '../../platform/jobs/timetable.js';
import { formatPorts } from '../../platform/net/ports.js';
import { type Database, inChunks, now, storable } from '../../platform/store/sql.js';
import { unconfirmedTargets } from '../../results/scans/authorize.js';
import type { InputOf, ResponseOf } from '../../shared/contracts/api/index.js';
import { AuthorizationRequiredError, NotFoundError, ParapetError } from '../../shared/support/errors.js';
import { pluck } from '../../shared/support/objects.js';
import { forEachConcurrently } from '../../shared/support/semaphore.js';
import { listSome } from '../../shared/support/text.js';
import type { StoredAsset } from '../assets/rows.js';
import { syncAssets } from '../assets/sync.js';
import { recover } from '../warnings/raise.js';
import { refusalOf } from './check.js';
import { monitorGate } from './monitor-gate.js';
import { outageKey } from './record.js';
import { parseMonitoredPorts, watchedOf } from './watched.js';

const LOOKUPS_AT_ONCE = 32;

type MonitoringRequest = InputOf<'startMonitoring'> & { interval: number };
type Started = ResponseOf<'startMonitoring'>;

interface Chosen {
  projectId: string;
  assets: StoredAsset[];
}

/** Refuses what DNS alone shows to be forbidden. The gate checks every connection again. */
export async function startMonitoring(
  db: Database,
  actor: Actor,
  order: MonitoringRequest,
  signal: AbortSignal,
): Promise<Started> {
  const ports = order.ports?.trim() ? formatPorts(parseMonitoredPorts(order.ports)) : null;
  const { projectId, assets } = await chooseAssets(db, actor, order.assets);
  const { hosts, refused } = await vet(db, actor, { projectId, assets }, ports, signal);
  const accepted = assets.filter(({ id }) => hosts.has(id));
  if (accepted.length === 0)
    throw new ParapetError(
      `${refused[0]?.name} cannot be monitored. ${refused[0]?.reason.replace(/\.?$/, '.')}`,
    );

  const authorized = (await listAuthorizations(db, projectId)).map(({ subject }) => subject);
  const unconfirmed = await unconfirmedTargets(
    { targets: [...hosts.values()], authorized, resolver: null },
    signal,
  );
  if (unconfirmed.length > 0 && !order.authorized) throw new AuthorizationRequiredError(unconfirmed);

  const settings = {
    enabled_by: actor.id,
    ports,
    interval_seconds: order.interval,
    due_at: now(),
    pause: null,
  };
  await db.transaction().execute(async (trx) => {
    await recordAuthorizations(trx, projectId, unconfirmed, actor.name);
    await inChunks([...hosts.keys()], async (ids) => {
      await trx.updateTable('assets').set({ is_monitored: 1, is_kept: 1 }).where('id', 'in', ids).execute();
      await trx
        .insertInto('monitors')
        .values(
          ids.map((asset_id) => ({
            asset_id,
            project_id: projectId,
            failures: 0,
            services: '[]',
            ...settings,
          })),
        )
        .onConflict((conflict) => conflict.column('asset_id').doUpdateSet(settings))
        .execute();
    });
    await enqueueJob(trx, 'monitors', projectId);
    await audit(
      trx,
      actor,
      'monitor.start',
      namesOf(accepted),
      `${ports ?? 'known services'}, every ${order.interval} s`,
    );
  });
  return { started: accepted.length, refused };
}

export async function stopMonitoring(db: Database, actor: Actor, assetIds: readonly string[]): Promise<void> {
  const { projectId, assets } = await chooseAssets(db, actor, assetIds);
  const monitored = assets.filter(({ is_monitored }) => is_monitored);
  if (monitored.length === 0) return;
  const ids = monitored.map(({ id }) => id);
  await db.transaction().execute(async (trx) => {
    await trx.updateTable('assets').set({ is_monitored: 0 }).where('id', 'in', ids).execute();
    await trx.deleteFrom('monitors').where('asset_id', 'in', ids).execute();
    await recover(trx, projectId, ids.map(outageKey), 'Monitoring was turned off.');
    await audit(trx, actor, 'monitor.stop', namesOf(monitored));
  });
}

async function chooseAssets(db: Database, actor: Actor, ids: readonly string[]): Promise<Chosen> {
  const visible = db
    .selectFrom('assets')
    .where('id', 'in', ids.map(storable))
    .where(isVisible(actor, 'assets.project_id'));
  const [project, another] = await visible.select('project_id').distinct().execute();
  if (another) throw new ParapetError('These assets belong to more than one project. Choose those of one.');
  if (project) await syncAssets(db, project.project_id);

  const assets = await visible.selectAll().orderBy('name_key').execute();
  const found = new Set(assets.map(({ id }) => id));
  const missing = ids.find((id) => !found.has(id));
  if (!project || missing !== undefined) throw new NotFoundError(`There is no asset "${missing}".`);
  await assertCanChange(db, actor, project.project_id);
  return { projectId: project.project_id, assets };
}

/** Returns the host of each asset that the gate would allow, once the user has confirmed their authorisation. */
async function vet(
  db: Database,
  user: Actor,
  { projectId, assets }: Chosen,
  ports: string | null,
  signal: AbortSignal,
): Promise<{ hosts: Map<string, string>; refused: Started['refused'] }> {
  const wishes = assets.map((asset) => ({ asset, wish: watchedOf(asset, ports) }));
  const watched = wishes.flatMap(({ wish: wanted }) => (typeof wanted === 'string' ? [] : [wanted]));
  const project = await getProjectById(db, projectId);
  const gate = await monitorGate(
    db,
    { project, user, watched, authorized: watched.map(({ host }) => host) },
    signal,
  );
  const [hosts, refused]: [Map<string, string>, Started['refused']] = [new Map(), []];
  try {
    await forEachConcurrently(wishes, LOOKUPS_AT_ONCE, async ({ asset: { id, name }, wish: wanted }) => {
      const reason = typeof wanted === 'string' ? wanted : await refusalOf(gate, wanted);
      if (reason !== undefined) refused.push({ id, name, reason });
      else if (typeof wanted !== 'string') hosts.set(id, wanted.host);
    });
  } finally {
    await gate.close();
  }
  return { hosts, refused };
}

function namesOf(assets: readonly StoredAsset[]): string {
  return listSome(pluck(assets, 'name'), 10);
}
