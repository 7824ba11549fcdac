import type { Actor } from '../../access/accounts/actor.js';
import { audit } from '../../access/accounts/audit.js';
import { listAuthorizations } from '../../access/projects/authorizations.js';
import type { Database } from '../../platform/store/sql.js';
import { IN_INVENTORY } from '../../results/findings/inventory.js';
import { slugOf } from '../../results/formats/export/common/file-name.js';
import { toJson } from '../../results/formats/export/json.js';
import { draftOf } from '../../results/reports/draft.js';
import { engagementLog } from '../../results/scans/engagement-log.js';
import { buildProjectReport } from '../../results/scans/project-report.js';
import { selectScans } from '../../results/scans/queries.js';
import { buildReport } from '../../results/scans/report.js';
import { dayOf } from '../../shared/catalogue/units.js';
import type { Download } from '../../shared/contracts/api/index.js';
import type { Project } from '../../shared/contracts/project.js';
import { safeFileName } from '../../shared/support/text.js';
import { type ZipEntry, zipOf } from '../../shared/support/zip.js';
import { assetsAsCsv } from '../assets/export.js';

/** All results of a project, in formats that need no Parapet to read. It holds no credentials. */
export async function exportProject(db: Database, actor: Actor, project: Project): Promise<Download> {
  await audit(db, actor, 'project.export', project.name);
  return {
    name: `project-${slugOf(project.name) || project.id}-${dayOf()}.zip`,
    mediaType: 'application/zip',
    content: zipOf(entriesOf(db, project)),
  };
}

async function* entriesOf(db: Database, project: Project): AsyncGenerator<ZipEntry> {
  const json = (name: string, value: unknown): ZipEntry => ({ name, content: Buffer.from(toJson(value)) });
  yield json('project.json', { ...project, authorizations: await listAuthorizations(db, project.id) });
  yield json('findings.json', await buildProjectReport(db, project, true));
  yield json('draft.json', await draftOf(db, project.id));
  yield { name: 'assets.csv', content: Buffer.from(await assetsAsCsv(db, project.id, {})) };

  const findings = db
    .selectFrom('findings')
    .select('id')
    .where('project_id', '=', project.id)
    .where(IN_INVENTORY);
  const history = db
    .selectFrom('finding_history')
    .select(['finding_id', 'at', 'actor', 'field', 'value', 'note', 'scan_id']);
  yield json(
    'history.json',
    await history.where('finding_id', 'in', findings).orderBy('at').orderBy('id').execute(),
  );
  const attachments = db.selectFrom('attachments').where('finding_id', 'in', findings);
  for (const { id, finding_id, name } of await attachments.select(['id', 'finding_id', 'name']).execute()) {
    const { content } = await attachments.select('content').where('id', '=', id).executeTakeFirstOrThrow();
    yield {
      name: `attachments/${finding_id}/${id}-${safeFileName(name)}`,
      content: Buffer.from(content, 'base64'),
    };
  }

  const scans = selectScans(db).where('project_id', '=', project.id).where('deleted_at', 'is', null);
  for (const { id } of await scans.execute()) {
    yield json(`scans/${id}/report.json`, await buildReport(db, id));
    yield json(`scans/${id}/log.json`, await engagementLog(db, id));
  }
}
