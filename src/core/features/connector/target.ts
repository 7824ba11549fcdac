import type { Actor } from '../../access/accounts/actor.js';
import { chooseProject } from '../../access/projects/access.js';
import { parseTarget } from '../../platform/net/target.js';
import type { Database } from '../../platform/store/sql.js';
import { isErrorOfKind, ParapetError } from '../../shared/support/errors.js';
import { chooseAsset } from '../assets/choose.js';
import { noteAsset } from '../assets/note.js';
import type { StoredAsset } from '../assets/rows.js';

/** The asset for a target, which is added if it is a new host. A bare word is treated as a mistyped id. */
export async function assetToConnect(
  db: Database,
  actor: Actor,
  text: string,
  project?: string,
): Promise<StoredAsset> {
  try {
    return await chooseAsset(db, actor, text, 'change', project);
  } catch (error) {
    if (!isErrorOfKind(error, 'not_found') || !/[.:]|^localhost$/.test(text)) throw error;
  }
  const { id: projectId } = await chooseProject(db, actor, project, 'change');
  const target = parseTarget(text);
  if (target.kind === 'range')
    throw new ParapetError('A connector runs on one host, and not on a range. Name that host.');
  const id = await noteAsset(db, projectId, { name: target.host, source: 'Manual' });
  if (id === null)
    throw new ParapetError('The project has no room for another asset. Delete one first.', 'quota');
  return chooseAsset(db, actor, id, 'change');
}
