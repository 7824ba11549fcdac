import { sql } from 'kysely';
import type { Actor } from '../../access/accounts/actor.js';
import { isMember, isVisible } from '../../access/projects/access.js';
import type { WarningRow } from '../../platform/store/monitoring-tables.js';
import { contains, type Page, type Paging, pageOf } from '../../platform/store/paging.js';
import { type Database, fromNow, storable } from '../../platform/store/sql.js';
import { openCountsOf } from '../../results/findings/assets.js';
import { bySeverity } from '../../results/findings/tallies.js';
import type { InputOf } from '../../shared/contracts/api/index.js';
import { SEVERITIES, type Severity } from '../../shared/contracts/finding.js';
import { type ThreatEntry, UNRESOLVED, type Warning } from '../../shared/contracts/warning.js';
import { NotFoundError, type ParapetError } from '../../shared/support/errors.js';
import { TYPE_FACTS } from './types.js';

const RECENT = { ms: 600_000, max: 20 };

/** A project's warnings, or those of one of its assets. */
export interface Subject {
  projectId: string;
  assetId?: string;
}

type Filter = Pick<InputOf<'listThreats'>, 'search' | 'severity' | 'type' | 'status'>;

export async function pageOfWarnings(
  db: Database,
  subject: Subject,
  { search, severity, type, status, ...paging }: Filter & Paging,
): Promise<Page<Warning>> {
  let query = selectWarnings(db)
    .where(isOf(subject))
    .where('status', 'in', status?.length ? status : UNRESOLVED);
  if (type?.length) query = query.where('warnings.type', 'in', type);
  if (severity?.length)
    query = query.where(
      'rank',
      'in',
      severity.map((one) => SEVERITIES.indexOf(one)),
    );
  if (search) {
    const text = sql`title || ' ' || description || ' ' || coalesce(name, '') || ' ' || coalesce(ip, '')`;
    query = query.where(contains(text, search));
  }
  const page = await pageOf(query, paging);
  return { ...page, items: page.items.map(warningOf) };
}

export async function unresolvedBySeverity(
  db: Database,
  subject: Subject,
): Promise<Record<Severity, number>> {
  const rows = await db
    .selectFrom('warnings')
    .select((eb) => ['rank', eb.fn.countAll().as('count')])
    .where(isOf(subject))
    .where('status', 'in', UNRESOLVED)
    .groupBy('rank')
    .execute();
  return bySeverity((_, rank) => Number(rows.find((row) => row.rank === rank)?.count ?? 0));
}

/** Most severe first. A moderator sees every project, but is not alerted for all of them. */
export async function recentWarnings(db: Database, actor: Actor): Promise<Warning[]> {
  const rows = await selectWarnings(db)
    .where(isMember(actor, 'warnings.project_id'))
    .where('raised_at', '>', fromNow(-RECENT.ms))
    .where('status', '=', 'open')
    .limit(RECENT.max)
    .execute();
  return rows.sort((a, b) => a.rank - b.rank).map(warningOf);
}

/** @param ids At most a thousand. */
export async function chooseWarnings(db: Database, actor: Actor, ids: readonly string[]): Promise<Warning[]> {
  const rows = await selectWarnings(db)
    .where('warnings.id', 'in', ids.map(storable))
    .where(isVisible(actor, 'warnings.project_id'))
    .execute();
  const found = new Set(rows.map(({ id }) => id));
  const missing = ids.find((id) => !found.has(id));
  if (missing !== undefined) throw noSuchWarning(missing);
  return rows.map(warningOf);
}

export async function chooseWarning(db: Database, actor: Actor, id: string): Promise<Warning> {
  const [warning] = await chooseWarnings(db, actor, [id]);
  if (!warning) throw noSuchWarning(id);
  return warning;
}

export async function withFindingCounts(db: Database, warnings: readonly Warning[]): Promise<ThreatEntry[]> {
  const counts = new Map<string | null, number>();
  for (const { asset_id, count } of await openCountsOf(db, [
    ...new Set(warnings.flatMap(({ asset_id }) => asset_id ?? [])),
  ]))
    counts.set(asset_id, (counts.get(asset_id) ?? 0) + count);
  return warnings.map((warning) => ({ ...warning, open_findings: counts.get(warning.asset_id) ?? 0 }));
}

function noSuchWarning(id: string): ParapetError {
  return new NotFoundError(`There is no warning "${id}".`);
}

function isOf({ projectId, assetId }: Subject) {
  return assetId ? sql<boolean>`asset_id = ${assetId}` : sql<boolean>`warnings.project_id = ${projectId}`;
}

function selectWarnings(db: Database) {
  return db
    .selectFrom('warnings')
    .leftJoin('assets', 'assets.id', 'asset_id')
    .selectAll('warnings')
    .select(['name as asset_name', 'ip as asset_ip'])
    .orderBy('raised_at', 'desc')
    .orderBy('warnings.id');
}

function warningOf({
  key: _,
  rank,
  last_seen_at,
  ...row
}: WarningRow & Pick<Warning, 'asset_name' | 'asset_ip'>): Warning {
  return {
    ...row,
    severity: SEVERITIES[rank] ?? 'info',
    affected_services: JSON.parse(row.affected_services),
    indicators: JSON.parse(row.indicators),
    recommendations: TYPE_FACTS[row.type].recommendations,
    timestamp: last_seen_at,
  };
}
