import type { Actor } from '../../access/accounts/actor.js';
import { audit } from '../../access/accounts/audit.js';
import { hashOf, newSecret } from '../../access/accounts/secrets.js';
import { type AccessLevel, assertCanChange, isVisible } from '../../access/projects/access.js';
import type { ConnectorRow } from '../../platform/store/monitoring-tables.js';
import { type Page, type Paging, pageOf } from '../../platform/store/paging.js';
import { type Database, fromNow, now, storable } from '../../platform/store/sql.js';
import { CONNECTOR } from '../../shared/catalogue/monitoring.js';
import type { Connector, ConnectorStatus } from '../../shared/contracts/monitoring.js';
import { NotFoundError } from '../../shared/support/errors.js';
import { newId } from '../../shared/support/text.js';
import { freshSince } from '../assets/live-state.js';
import { keepAsset } from '../assets/note.js';

/** Creates a connector that awaits enrolment. The asset's current connector keeps working until then. */
export async function deployConnector(
  trx: Database,
  actor: Actor,
  asset: { id: string; project_id: string },
): Promise<Connector & { token: string }> {
  const [id, token] = [newId(), newSecret('enrolment')];
  await keepAsset(trx, asset.id);
  await trx
    .deleteFrom('connectors')
    .where('asset_id', '=', asset.id)
    .where('credential_hash', 'is', null)
    .execute();
  await trx
    .insertInto('connectors')
    .values({
      id,
      project_id: asset.project_id,
      asset_id: asset.id,
      created_at: now(),
      token_hash: hashOf(token),
      token_expires_at: fromNow(CONNECTOR.tokenMinutes * 60_000),
    })
    .execute();
  const connector = await chooseConnector(trx, actor, id, 'read');
  await audit(trx, actor, 'connector.deploy', connector.target, id);
  return { ...connector, token };
}

export async function chooseConnector(
  db: Database,
  actor: Actor,
  id: string,
  need: AccessLevel,
): Promise<Connector> {
  const row = await selectConnectors(db)
    .where('connectors.id', '=', storable(id))
    .where(isVisible(actor, 'connectors.project_id'))
    .executeTakeFirst();
  if (!row) throw new NotFoundError(`There is no connector "${id}".`);
  if (need === 'change') await assertCanChange(db, actor, row.project_id);
  return connectorOf(row);
}

export async function listConnectors(
  db: Database,
  projectId: string,
  paging: Paging,
): Promise<Page<Connector>> {
  const query = selectConnectors(db)
    .where('connectors.project_id', '=', projectId)
    .orderBy('connectors.created_at', 'desc')
    .orderBy('connectors.id');
  const page = await pageOf(query, paging);
  return { ...page, items: page.items.map(connectorOf) };
}

export function revokeConnector(db: Database, actor: Actor, id: string): Promise<Connector> {
  return db.transaction().execute(async (trx) => {
    const connector = await chooseConnector(trx, actor, id, 'change');
    if (connector.status === 'revoked') return connector;
    await trx.updateTable('connectors').set(revocation()).where('id', '=', id).execute();
    await audit(trx, actor, 'connector.revoke', connector.target, id);
    return chooseConnector(trx, actor, id, 'read');
  });
}

export function revocation(): Partial<ConnectorRow> {
  return { revoked_at: now(), token_hash: null, credential_hash: null, metrics: null };
}

/** When this asset's unused enrolment token expires, if it has one. */
export async function enrolmentExpiry(db: Database, assetId: string): Promise<string | null> {
  const row = await db
    .selectFrom('connectors')
    .select('token_expires_at')
    .where('asset_id', '=', assetId)
    .where('token_hash', 'is not', null)
    .where('token_expires_at', '>', now())
    .executeTakeFirst();
  return row?.token_expires_at ?? null;
}

function selectConnectors(db: Database) {
  return db
    .selectFrom('connectors')
    .innerJoin('assets', 'assets.id', 'asset_id')
    .selectAll('connectors')
    .select('assets.name as target');
}

function connectorOf(row: ConnectorRow & { target: string }): Connector {
  const { id, asset_id, target, created_at, enrolled_at, reported_at, version } = row;
  return {
    id,
    asset_id,
    target,
    status: statusOf(row),
    created_at,
    expires_at: row.token_hash === null ? null : row.token_expires_at,
    enrolled_at,
    reported_at,
    version,
    metrics: JSON.parse(row.metrics ?? 'null'),
  };
}

function statusOf({ revoked_at, enrolled_at, reported_at, token_expires_at }: ConnectorRow): ConnectorStatus {
  if (revoked_at !== null) return 'revoked';
  if (enrolled_at === null) return token_expires_at > now() ? 'pending' : 'expired';
  return (reported_at ?? '') > freshSince() ? 'connected' : 'stale';
}
