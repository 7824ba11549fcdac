import { Readable } from 'node:stream';
import { createProject } from '../../src/core/access/projects/projects.js';
import type { Store } from '../../src/core/platform/store/store.js';
import { listFindings } from '../../src/core/results/findings/list.js';
import { triage } from '../../src/core/results/findings/triage.js';
import { type ImportOptions, importFiles } from '../../src/core/results/imports/import-files.js';
import { listScans } from '../../src/core/results/scans/queries.js';
import type { Triage } from '../../src/core/shared/contracts/triage.js';
import { newId } from '../../src/core/shared/support/text.js';

type Content = string | Readable;

/** A new project of a store, and what the tests do with it. */
export async function projectIn(store: Store) {
  const project = await createProject(store.db, newId());
  const findings = () => listFindings(store.db, project);
  const start = (contents: Content | Content[], options: ImportOptions = {}, into = store) => {
    const files = [contents].flat().map((content, index) => ({
      name: `file${index + 1}`,
      bytes: typeof content === 'string' ? Readable.from([Buffer.from(content)]) : content,
    }));
    return importFiles(into, files, { project: project.name, ...options });
  };
  return {
    project,
    findings,
    import: start,
    statuses: async () => (await findings()).map(({ location, status }) => `${location} ${status}`).sort(),
    scans: () => listScans(store.db, { projectIds: [project.id] }),
    triage: (id: string, change: Triage) => triage(store.db, [id], change, { actor: 'tester' }),
    /** Rows of findings, whether they show or not. */
    rows: async () =>
      (await store.db.selectFrom('findings').select('id').where('project_id', '=', project.id).execute())
        .length,
  };
}
