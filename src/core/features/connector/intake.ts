import { audit } from '../../access/accounts/audit.js';
import { hashOf, newSecret } from '../../access/accounts/secrets.js';
import { type Database, fromNow, now, storable } from '../../platform/store/sql.js';
import { CONNECTOR } from '../../shared/catalogue/monitoring.js';
import type { InputOf, ResponseOf } from '../../shared/contracts/api/index.js';
import { ParapetError, RateLimitError } from '../../shared/support/errors.js';
import { addSamples } from '../monitoring/samples.js';
import { revocation } from './connectors.js';

const MIN_GAP_SECONDS = CONNECTOR.interval.least / 2;

// Anyone can make these two calls, so each validates with a read alone before it takes the write lock.

/** Swaps a token for a credential, once. The asset's earlier connector is revoked. */
export async function enrolConnector(
  db: Database,
  token: string,
  source: string,
): Promise<ResponseOf<'enrolConnector'>> {
  const refusal = new ParapetError(
    'This enrolment token is wrong, used or expired. Deploy the connector again for a new one.',
    'unauthenticated',
  );
  const token_hash = hashOf(token);
  const pending = await db
    .selectFrom('connectors')
    .innerJoin('assets', 'assets.id', 'asset_id')
    .select(['connectors.id', 'asset_id', 'name'])
    .where('token_hash', '=', token_hash)
    .where('token_expires_at', '>', now())
    .executeTakeFirst();
  if (!pending) throw refusal;

  const { id, asset_id, name: target } = pending;
  const credential = newSecret('connector');
  await db.transaction().execute(async (trx) => {
    const { numUpdatedRows } = await trx
      .updateTable('connectors')
      .set({ token_hash: null, credential_hash: hashOf(credential), enrolled_at: now() })
      .where('token_hash', '=', token_hash)
      .executeTakeFirst();
    if (numUpdatedRows === 0n) throw refusal;
    await trx
      .updateTable('connectors')
      .set(revocation())
      .where('asset_id', '=', asset_id)
      .where('id', '<>', id)
      .where('revoked_at', 'is', null)
      .execute();
    await audit(trx, { name: 'connector', source }, 'connector.enrol', target, id);
  });
  return { id, target, credential };
}

export async function takeReport(
  db: Database,
  { credential, version, metrics }: InputOf<'reportMetrics'>,
): Promise<void> {
  const credential_hash = hashOf(credential);
  const connector = await db
    .selectFrom('connectors')
    .select(['asset_id', 'reported_at'])
    .where('credential_hash', '=', credential_hash)
    .executeTakeFirst();
  if (!connector) {
    throw new ParapetError(
      'This connector was revoked or replaced, or its asset was deleted. Deploy a new one to go on.',
      'unauthenticated',
    );
  }
  const { asset_id, reported_at: last } = connector;
  const tooSoon = new RateLimitError(
    `A connector reports at most every ${MIN_GAP_SECONDS} seconds.`,
    MIN_GAP_SECONDS,
  );
  // A last report that lies far ahead means that the clock was set back.
  if (last !== null && last > fromNow(-MIN_GAP_SECONDS * 1000) && last <= now()) throw tooSoon;

  await db.transaction().execute(async (trx) => {
    const { numUpdatedRows } = await trx
      .updateTable('connectors')
      .set({ reported_at: now(), version: storable(version), metrics: JSON.stringify(metrics) })
      .where((eb) => eb.and({ credential_hash, reported_at: last }))
      .executeTakeFirst();
    if (numUpdatedRows === 0n) throw tooSoon;
    await addSamples(trx, 'connector', new Map([[asset_id, metrics]]));
  });
}
