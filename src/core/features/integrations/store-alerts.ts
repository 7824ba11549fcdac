import { classifyAddress } from '../../platform/net/address.js';
import type { DestinationRow, SiemEventRow } from '../../platform/store/outbox-tables.js';
import { type Database, keyOf, now, storable } from '../../platform/store/sql.js';
import { LIMITS } from '../../shared/catalogue/limits.js';
import { truncate } from '../../shared/support/text.js';
import { findAsset } from '../assets/choose.js';
import { asAddress } from '../assets/identity.js';
import { noteAsset } from '../assets/note.js';
import { classifyWarning } from '../warnings/classify.js';
import { raiseWarning } from '../warnings/raise.js';
import { firstHost } from './providers/fields.js';
import type { PulledAlert } from './providers/provider.js';

const MAX_LENGTH = { line: 300, description: 4000, raw: 20_000 };
const PER_TRANSACTION = 25;

/** Each alert is stored once, together with the warning that it raises. */
export async function storeAlerts(
  db: Database,
  siem: DestinationRow,
  alerts: readonly PulledAlert[],
): Promise<void> {
  for (let start = 0; start < alerts.length; start += PER_TRANSACTION) {
    const rows = alerts.slice(start, start + PER_TRANSACTION).map((alert) => rowOf(siem, alert));
    await db.transaction().execute(async (trx) => {
      const added = await trx
        .insertInto('siem_events')
        .values(rows)
        .onConflict((conflict) => conflict.doNothing())
        .returningAll()
        .execute();
      for (const event of added) await warnOf(trx, siem, event);
    });
  }
}

/** Deletes the oldest events past the limit. Their warnings stay. */
export async function trimSiemEvents(db: Database, destinationId: string): Promise<void> {
  const edge = await db
    .selectFrom('siem_events')
    .select('created_at')
    .where('destination_id', '=', destinationId)
    .orderBy('created_at', 'desc')
    .limit(1)
    .offset(LIMITS.siemEvents)
    .executeTakeFirst();
  if (edge)
    await db
      .deleteFrom('siem_events')
      .where('destination_id', '=', destinationId)
      .where('created_at', '<', edge.created_at)
      .execute();
}

function rowOf({ id, project_id }: DestinationRow, alert: PulledAlert): SiemEventRow {
  const line = (text: string): string => storable(truncate(text, MAX_LENGTH.line));
  const name = firstHost(alert.assetName);
  const raw = JSON.stringify(alert.raw);
  return {
    id: keyOf(id, alert.id),
    project_id,
    destination_id: id,
    event_id: line(alert.id),
    event_type: line(alert.category),
    severity: alert.severity,
    title: line(alert.title),
    description: storable(truncate(alert.description, MAX_LENGTH.description)),
    source_ip: asAddress(firstHost(alert.sourceIp)),
    destination_ip: asAddress(firstHost(alert.destinationIp)),
    asset_name: name === undefined ? null : line(name),
    raw_data: raw.length > MAX_LENGTH.raw ? JSON.stringify(truncate(raw, MAX_LENGTH.raw)) : raw,
    status: 'new',
    occurred_at: alert.at.toISOString(),
    created_at: now(),
  };
}

async function warnOf(trx: Database, siem: DestinationRow, event: SiemEventRow): Promise<void> {
  const { project_id: projectId, asset_name: name, source_ip, destination_ip, title, description } = event;
  // A public address at the far end is as likely the attacker's, and must not become an asset that is scanned.
  const isOwn = destination_ip !== null && !['public', 'unusable'].includes(classifyAddress(destination_ip));
  const ip = isOwn ? destination_ip : null;
  const known =
    ip === null && destination_ip !== null ? await findAsset(trx, projectId, destination_ip) : undefined;
  const isOwnName = name !== null && !asAddress(name);
  const assetId =
    known?.id ?? (await noteAsset(trx, projectId, { name: isOwnName ? name : null, ip, source: 'SIEM' }));
  await raiseWarning(trx, {
    projectId,
    assetId,
    key: JSON.stringify(['siem', title, assetId ?? name]),
    type: classifyWarning(event.event_type, title, description),
    severity: event.severity,
    title,
    description,
    source: siem.name,
    indicators: [
      source_ip && `Source ${source_ip}`,
      destination_ip && `Destination ${destination_ip}`,
    ].filter((text) => text !== null),
    at: event.occurred_at,
  });
}
