import type { Database } from '../../platform/store/sql.js';
import { DEFAULT_PROJECT } from '../../shared/catalogue/projects.js';
import { truncate } from '../../shared/support/text.js';
import { isNamed, isNameTaken, namedColumns, type ProjectOwner } from './projects.js';

/** Transfers a project. If the new owner has one of that name, the previous owner is added to the name. */
export async function moveProject(
  trx: Database,
  project: { id: string; name: string },
  to: ProjectOwner,
  from: string,
): Promise<void> {
  const isTaken = isNamed(project, DEFAULT_PROJECT) || (await isNameTaken(trx, project.name, to));
  const name = isTaken ? `${truncate(`${project.name} of ${from}`, 80)} (${project.id})` : project.name;
  await trx.updateTable('projects').set(namedColumns(name, to)).where('id', '=', project.id).execute();
}
