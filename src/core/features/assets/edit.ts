import type { Actor } from '../../access/accounts/actor.js';
import { audit } from '../../access/accounts/audit.js';
import { lockProject } from '../../access/projects/projects.js';
import { formatTarget, parseTarget } from '../../platform/net/target.js';
import type { Database } from '../../platform/store/sql.js';
import type { Store } from '../../platform/store/store.js';
import { ASSET_LIMITS } from '../../shared/catalogue/assets.js';
import type { AssetFields } from '../../shared/contracts/asset.js';
import { NotFoundError, ParapetError } from '../../shared/support/errors.js';
import { plural } from '../../shared/support/text.js';
import { AssetEditor, referenceOf } from './editor.js';
import type { AssetMatcher } from './matcher.js';
import { type StoredAsset, targetOf } from './rows.js';
import { siteOfTarget } from './site.js';
import { syncAssets } from './sync.js';
import { countAssets } from './tallies.js';

/** Returns the asset's id. An asset known only by its address takes the name, if no other name is known there. */
export async function createAsset(
  { db, vault }: Store,
  actor: Actor,
  projectId: string,
  fields: AssetFields & { target: string },
): Promise<string> {
  const reference = referenceOf(fields);
  await syncAssets(db, projectId);
  return db.transaction().execute(async (trx) => {
    await lockProject(trx, projectId);
    const editor = await AssetEditor.open(trx, vault, actor, projectId, [reference]);
    const taker = conflictingAsset(editor.matcher, reference.host, fields.target);
    if (taker) throw isTaken(fields.target, taker);
    const isOnNewHost = editor.matcher.holderOf(reference.host) === undefined;
    const known = isOnNewHost ? editor.meantBy(reference, fields) : undefined;
    const asset = editor.place(reference, fields, 'Manual', known);
    await editor.save();
    await assertRoom(trx, projectId);
    await audit(trx, actor, 'asset.create', asset.id, asset.host);
    return asset.id;
  });
}

export function updateAsset(
  { db, vault }: Store,
  actor: Actor,
  chosen: StoredAsset,
  fields: AssetFields,
): Promise<void> {
  const reference = referenceOf({ target: fields.target ?? chosen.host, ip: fields.ip });
  return db.transaction().execute(async (trx) => {
    await lockProject(trx, chosen.project_id);
    const present = { host: chosen.host, address: chosen.ip, label: chosen.label };
    const editor = await AssetEditor.open(trx, vault, actor, chosen.project_id, [reference, present]);
    const asset = editor.matcher.byId(chosen.id);
    if (!asset) throw new NotFoundError('The asset was changed or removed meanwhile. Try again.');
    const { target = targetOf(asset) } = fields;
    const taker =
      target === targetOf(asset) ? asset : conflictingAsset(editor.matcher, reference.host, target);
    const isShared = asset.label !== null && reference.host === asset.host;
    if (taker && taker !== asset && !isShared) throw isTaken(target, taker);

    editor.edit(asset, fields, () => editor.matcher.rehost(asset, reference.host));
    const changed = await editor.save();
    if (changed.length > 0)
      await audit(trx, actor, 'asset.change', asset.id, changed.map(({ field }) => field).join(', '));
  });
}

export function deleteAsset(
  { db, vault }: Store,
  actor: Actor,
  { id, project_id, host, target }: StoredAsset,
): Promise<void> {
  return db.transaction().execute(async (trx) => {
    await lockProject(trx, project_id);
    const editor = await AssetEditor.open(trx, vault, actor, project_id, [
      { host },
      referenceOf({ target: target ?? host }),
    ]);
    const asset = editor.matcher.byId(id);
    if (asset) await editor.remove(asset);
    await audit(trx, actor, 'asset.delete', id, host);
  });
}

/** Call it after adding assets, in the same transaction. */
export async function assertRoom(trx: Database, projectId: string): Promise<void> {
  if ((await countAssets(trx, projectId)) <= ASSET_LIMITS.perProject) return;
  throw new ParapetError(
    `A project holds at most ${plural(ASSET_LIMITS.perProject, 'asset')}. Delete some, or use another project.`,
    'quota',
  );
}

/** The asset that already has this site or, for a whole host, any asset that holds its name. */
function conflictingAsset(matcher: AssetMatcher, host: string, target: string): StoredAsset | undefined {
  const site = siteOfTarget(target);
  if (site) return matcher.sitesOn(host).find((asset) => matcher.siteOf(asset)?.key === site.key);
  return matcher.holderOf(host);
}

function isTaken(target: string, { name, id }: StoredAsset): ParapetError {
  return new ParapetError(
    `${formatTarget(parseTarget(target))} is in the inventory already, as "${name}" (${id}). Edit that asset instead.`,
  );
}
