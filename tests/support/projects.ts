import { folderOwner } from '../../src/core/accounts/actor.js';
import { chooseProject } from '../../src/core/projects/access.js';
import type { Database } from '../../src/core/store/sql.js';

/** One of the owner's projects. */
export function getProject(db: Database, name?: string) {
  return chooseProject(db, folderOwner(), name, 'change');
}
