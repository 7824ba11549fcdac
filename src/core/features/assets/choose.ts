import type { Actor } from '../../access/accounts/actor.js';
import { type AccessLevel, assertCanChange, chooseProject, isVisible } from '../../access/projects/access.js';
import { type Database, storable } from '../../platform/store/sql.js';
import { identityOfLabel } from '../../results/findings/assets.js';
import { NotFoundError, ParapetError } from '../../shared/support/errors.js';
import { truncate } from '../../shared/support/text.js';
import { asHost, keyOfName } from './identity.js';
import type { StoredAsset } from './rows.js';
import { syncAssets } from './sync.js';

/** The asset that a caller means: by its id, or by its name, host or address in a project or their default one. */
export async function chooseAsset(
  db: Database,
  actor: Actor,
  reference: string,
  need: AccessLevel,
  project?: string,
): Promise<StoredAsset> {
  const byId = db
    .selectFrom('assets')
    .selectAll()
    .where('id', '=', storable(reference))
    .where(isVisible(actor, 'assets.project_id'));
  const projectId =
    (await byId.executeTakeFirst())?.project_id ?? (await chooseProject(db, actor, project, 'read')).id;
  await syncAssets(db, projectId);
  const asset = (await byId.executeTakeFirst()) ?? (await findAsset(db, projectId, reference));
  if (!asset)
    throw new NotFoundError(`There is no asset "${truncate(reference, 60)}". See "parapet assets list".`);
  if (need === 'change') await assertCanChange(db, actor, asset.project_id);
  return asset;
}

/** By its host name, address, `--asset` name, or a name that it alone has. */
export async function findAsset(
  db: Database,
  projectId: string,
  text: string,
): Promise<StoredAsset | undefined> {
  const own = db.selectFrom('assets').selectAll('assets').where('assets.project_id', '=', projectId);
  const known = await own
    .innerJoin('asset_identities as known', 'asset_id', 'id')
    .where('known.project_id', '=', projectId)
    .where('identity', 'in', [asHost(text) ?? '', identityOfLabel(storable(text))])
    .executeTakeFirst();
  if (known) return known;
  const [only, another] = await own.where('name_key', '=', keyOfName(text)).limit(2).execute();
  if (another)
    throw new ParapetError(`More than one asset is called "${truncate(text, 60)}". Give its host or id.`);
  return only;
}
