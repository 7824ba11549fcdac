import type { Actor } from '../../access/accounts/actor.js';
import { audit } from '../../access/accounts/audit.js';
import { engagementOf, saveEngagement } from '../../access/projects/engagement.js';
import { lockProject } from '../../access/projects/projects.js';
import { type Database, inChunks, storable } from '../../platform/store/sql.js';
import {
  BLANK_DRAFT,
  type DraftChanges,
  draftSchema,
  type ProjectDraft,
} from '../../shared/contracts/draft.js';
import type { Project } from '../../shared/contracts/project.js';
import { NotFoundError, ParapetError } from '../../shared/support/errors.js';
import { truncate } from '../../shared/support/text.js';
import { assertFitsDraft, conflictsOf, withChanges } from './draft-changes.js';

export async function draftOf(db: Database, projectId: string): Promise<ProjectDraft> {
  const row = await db
    .selectFrom('report_drafts')
    .select('content')
    .where('project_id', '=', projectId)
    .executeTakeFirst();
  const draft = row ? draftSchema.parse(JSON.parse(row.content)) : BLANK_DRAFT;
  return { ...draft, engagement: await engagementOf(db, projectId) };
}

/** Makes all of the changes, or none if one would replace a text that its author has not seen. */
export function editDraft(
  db: Database,
  actor: Actor,
  project: Project,
  changes: DraftChanges,
): Promise<ProjectDraft> {
  return db.transaction().execute(async (trx) => {
    await lockProject(trx, project.id);
    const named = [
      ...changes.rewordings.flatMap(({ findings }) => findings),
      ...(changes.omit?.findings ?? []),
    ];
    await assertKnown(trx, project.id, [...new Set(named)]);
    const before = await draftOf(trx, project.id);
    const conflicts = conflictsOf(before, changes, actor.name);
    if (conflicts.length > 0) throw new ParapetError(`${conflicts.join(' ')} Nothing was saved.`, 'conflict');

    const { engagement, ...draft } = await withChanges(before, changes, actor.name);
    const content = JSON.stringify(draft);
    assertFitsDraft(Buffer.byteLength(content));
    await trx
      .insertInto('report_drafts')
      .values({ project_id: project.id, content })
      .onConflict((conflict) => conflict.column('project_id').doUpdateSet({ content }))
      .execute();
    await saveEngagement(trx, project.id, engagement);
    await audit(trx, actor, 'project.report', project.name, describe(changes));
    return { ...draft, engagement };
  });
}

async function assertKnown(db: Database, projectId: string, fingerprints: string[]): Promise<void> {
  await inChunks(fingerprints, async (chunk) => {
    const rows = await db
      .selectFrom('findings')
      .select('fingerprint')
      .where('project_id', '=', projectId)
      .where('fingerprint', 'in', chunk.map(storable))
      .execute();
    const known = new Set(rows.map(({ fingerprint }) => fingerprint));
    const unknown = chunk.find((fingerprint) => !known.has(fingerprint));
    if (unknown !== undefined)
      throw new NotFoundError(`The project has no finding with the fingerprint "${truncate(unknown, 40)}".`);
  });
}

function describe({ texts, rewordings, omit, include }: DraftChanges): string {
  const named = (verb: string, chosen: DraftChanges['omit']): string[] =>
    [...(chosen?.sections ?? []), ...(chosen?.findings ?? [])].map((name) => `${verb} ${name}`);
  return [
    ...texts.map(({ field }) => field),
    ...rewordings.map(({ field, findings }) => `${field} of ${findings[0]}`),
    ...named('omit', omit),
    ...named('include', include),
  ].join(', ');
}
