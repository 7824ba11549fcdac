import type { Database } from '../../platform/store/sql.js';
import { DEFAULT_PROJECT } from '../../shared/catalogue/projects.js';
import { truncate } from '../../shared/support/text.js';
import { isNamed, isNameTaken, namedColumns, nameTaken, type ProjectOwner } from './projects.js';

/**
 * Transfers a project, and returns its name. If the new owner has one of that name, the previous owner is added to it.
 * @param chosen A new name, which must be free.
 */
export async function moveProject(
  trx: Database,
  project: { id: string; name: string },
  to: ProjectOwner,
  from: string,
  chosen?: string,
): Promise<string> {
  const wanted = chosen ?? project.name;
  const isTaken = isNamed({ name: wanted }, DEFAULT_PROJECT) || (await isNameTaken(trx, wanted, to));
  if (isTaken && chosen !== undefined) throw nameTaken(chosen);
  const name = isTaken ? `${truncate(`${wanted} of ${from}`, 80)} (${project.id})` : wanted;
  await trx.updateTable('projects').set(namedColumns(name, to)).where('id', '=', project.id).execute();
  return name;
}
