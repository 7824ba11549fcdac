import { lockProject } from '../../access/projects/projects.js';
import { isAddress } from '../../platform/net/address.js';
import { type Database, inTransaction } from '../../platform/store/sql.js';
import { ASSET_LIMITS } from '../../shared/catalogue/assets.js';
import type { AssetSource } from '../../shared/contracts/asset.js';
import { printable, truncate } from '../../shared/support/text.js';
import { asAddress, asHost, keyOfName, MAX_NAME_LENGTH } from './identity.js';
import { AssetMatcher } from './matcher.js';
import { countAssets } from './tallies.js';

export interface Mention {
  /** A host name, or whatever else the source calls it. */
  name?: string | null;
  ip?: string | null;
  source: AssetSource;
}

/**
 * The id of the asset that a SIEM event or another external source names, which is added if it is new. Null without a
 * host name or address, or if the project is full. It never changes a known asset's address.
 */
export function noteAsset(db: Database, projectId: string, mention: Mention): Promise<string | null> {
  const title = truncate(printable(mention.name?.trim() ?? ''), MAX_NAME_LENGTH);
  const [named, address] = [asHost(mention.name), asAddress(mention.ip)];
  const host = named ?? address;

  return inTransaction(db, async (trx) => {
    await lockProject(trx, projectId);
    const matcher = await AssetMatcher.open(trx, projectId, host ? [{ host, address }] : []);
    const known =
      (named && matcher.holderOf(named)?.id) ??
      (await namesakeOf(trx, projectId, title)) ??
      (host && !named ? matcher.holderOf(host)?.id : undefined);
    if (known) return keepAsset(trx, known);
    if (!host) return null;

    const found = matcher.find({ host, address });
    if (!found && (await countAssets(trx, projectId)) >= ASSET_LIMITS.perProject) return null;
    const asset = matcher.place({ host, address: found?.ip ?? address }, mention.source, found);
    if (!found && title && !(named && isAddress(named))) asset.name = title;
    asset.is_kept = 1;
    await matcher.save(trx);
    return asset.id;
  });
}

/** Keeps an asset when the scans that found it are deleted. Call it when storing other data about the asset. */
export async function keepAsset(trx: Database, id: string): Promise<string> {
  await trx
    .updateTable('assets')
    .set({ is_kept: 1 })
    .where((eb) => eb.and({ id, is_kept: 0 }))
    .execute();
  return id;
}

async function namesakeOf(db: Database, projectId: string, title: string): Promise<string | undefined> {
  const [only, another] = await db
    .selectFrom('assets')
    .select('id')
    .where((eb) => eb.and({ project_id: projectId, name_key: keyOfName(title) }))
    .limit(2)
    .execute();
  return another ? undefined : only?.id;
}
