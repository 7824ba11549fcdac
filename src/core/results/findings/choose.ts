import type { Actor } from '../../access/accounts/actor.js';
import { chooseProject, isVisible } from '../../access/projects/access.js';
import { startsWith } from '../../platform/store/paging.js';
import type { Database } from '../../platform/store/sql.js';
import { NotFoundError, ParapetError } from '../../shared/support/errors.js';
import { IN_INVENTORY } from './inventory.js';
import { noSuchFinding } from './queries.js';

export interface ChosenFinding {
  id: string;
  projectId: string;
}

/**
 * The findings that a caller means, each by its id, the start of its id, or its fingerprint.
 * An id is unique across projects, so only a project that is named narrows the search.
 */
export async function chooseFindings(
  db: Database,
  actor: Actor,
  texts: readonly string[],
  project?: string,
): Promise<ChosenFinding[]> {
  const projectId = project === undefined ? undefined : (await chooseProject(db, actor, project, 'read')).id;
  const chosen = new Map<string, ChosenFinding>();
  for (const text of texts) {
    const finding = await chooseFinding(db, actor, text, projectId);
    chosen.set(finding.id, finding);
  }
  return [...chosen.values()];
}

/** As `chooseFindings`, for work that is done within one project. */
export async function chooseInOneProject(
  db: Database,
  actor: Actor,
  texts: readonly string[],
  project?: string,
): Promise<{ projectId: string; findingIds: string[] }> {
  const chosen = await chooseFindings(db, actor, texts, project);
  const [projectId = '', other] = new Set(chosen.map((finding) => finding.projectId));
  if (other)
    throw new ParapetError('These findings belong to different projects. Take one project at a time.');
  return { projectId, findingIds: chosen.map(({ id }) => id) };
}

export async function chooseFinding(
  db: Database,
  actor: Actor,
  text: string,
  projectId?: string,
): Promise<ChosenFinding> {
  const given = text.trim().toLowerCase();
  if (!/^(?:v\d+:)?[a-z\d]+$/.test(given)) throw noSuchFinding(text);
  const rows = await db
    .selectFrom('findings')
    .select((eb) => ['id', 'project_id as projectId', eb.parens(IN_INVENTORY).as('isListed')])
    .where((eb) => (given.includes(':') ? eb('fingerprint', '=', given) : startsWith('findings.id', given)))
    .where(isVisible(actor, 'findings.project_id'))
    .$if(projectId !== undefined, (query) => query.where('project_id', '=', projectId ?? ''))
    .limit(10)
    .execute();

  const [first, second] = rows.filter(({ isListed }) => isListed);
  if (second) throw new ParapetError(`More than one finding fits "${given}". Give its whole id.`);
  if (first) return { id: first.id, projectId: first.projectId };
  if (!rows[0]) throw noSuchFinding(text);
  throw new NotFoundError(
    `Finding ${rows[0].id} is not in the project: only ephemeral or deleted scans have seen it. Restore the scan, or scan again without --ephemeral.`,
  );
}
