import { sql } from 'kysely';
import { contains, type Paging, pageOf } from '../../platform/store/paging.js';
import type { Database } from '../../platform/store/sql.js';
import { ASSET_RISKS } from '../../shared/catalogue/assets.js';
import type { InputOf, ResponseOf } from '../../shared/contracts/api/index.js';
import { pluck } from '../../shared/support/objects.js';
import { liveStatus, statesOf, UNWATCHED } from '../assets/live-state.js';

type Filter = Pick<InputOf<'listMonitoredAssets'>, 'search' | 'status'> & Paging;

/** The assets that have a monitor or a connector: those in trouble first, and then by name. */
export async function monitoredAssets(
  db: Database,
  projectId: string,
  { search, status, ...paging }: Filter,
): Promise<ResponseOf<'listMonitoredAssets'>> {
  const watchedIds = db
    .selectFrom('monitors')
    .select('asset_id')
    .where('project_id', '=', projectId)
    .union(
      db
        .selectFrom('connectors')
        .select('asset_id')
        .where('project_id', '=', projectId)
        .where('credential_hash', 'is not', null),
    );
  const watched = db.selectFrom(
    db
      .selectFrom('assets')
      .select(['id', 'name', 'name_key', 'host', 'ip', 'risk_rank', liveStatus().as('status')])
      .where('id', 'in', watchedIds)
      .as('watched'),
  );
  const tallies = await watched
    .select((eb) => ['status', 'risk_rank', eb.fn.countAll().as('count')])
    .groupBy(['status', 'risk_rank'])
    .execute();
  const sumOf = (fits: (tally: (typeof tallies)[number]) => boolean): number =>
    tallies.filter(fits).reduce((sum, { count }) => sum + Number(count), 0);
  const countOf = (wanted: string): number => sumOf((tally) => tally.status === wanted);

  let query = watched
    .select(['id', 'name', 'ip', 'risk_rank'])
    .orderBy(sql`case status when 'offline' then 0 when 'warning' then 1 else 2 end`)
    .orderBy('name_key')
    .orderBy('id');
  if (status?.length) query = query.where('status', 'in', status);
  if (search) query = query.where(contains(sql`name || ' ' || host || ' ' || coalesce(ip, '')`, search));
  const { items, ...paged } = await pageOf(query, paging);
  const states = await statesOf(db, pluck(items, 'id'));
  return {
    assets: items.map(({ risk_rank, ...asset }) => ({
      ...asset,
      risk_level: ASSET_RISKS[risk_rank] ?? 'unknown',
      ...(states.get(asset.id) ?? UNWATCHED),
    })),
    ...paged,
    by_status: {
      online: countOf('online'),
      offline: countOf('offline'),
      warning: countOf('warning'),
      unknown: countOf('unknown'),
    },
    critical_risk: sumOf(({ risk_rank }) => ASSET_RISKS[risk_rank] === 'critical'),
  };
}
