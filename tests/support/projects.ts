import { folderOwner } from '../../src/core/access/accounts/actor.js';
import { chooseProject } from '../../src/core/access/projects/access.js';
import type { Database } from '../../src/core/platform/store/sql.js';

/** One of the owner's projects. */
export function getProject(db: Database, name?: string) {
  return chooseProject(db, folderOwner(), name, 'change');
}
