import type { Actor } from '../../../access/accounts/actor.js';
import { audit } from '../../../access/accounts/audit.js';
import { type Database, inChunks, now } from '../../../platform/store/sql.js';
import type { Store } from '../../../platform/store/store.js';
import { slugOf } from '../../../results/formats/export/common/file-name.js';
import { factsOf, PRODUCT } from '../../../results/formats/export/common/statements.js';
import { toCsv } from '../../../results/formats/export/csv.js';
import {
  facts,
  line,
  paragraphs,
  type ReportDocument,
  table,
} from '../../../results/formats/export/document/blocks.js';
import { documentAsHtml } from '../../../results/formats/export/html/index.js';
import { describeScans, selectScans } from '../../../results/scans/queries.js';
import type { Download } from '../../../shared/contracts/api/index.js';
import { type Assessment, NO_CERTIFICATION, type Snapshot } from '../../../shared/contracts/compliance.js';
import { SEVERITIES } from '../../../shared/contracts/finding.js';
import type { Project } from '../../../shared/contracts/project.js';
import { ParapetError } from '../../../shared/support/errors.js';
import { VERSION } from '../../../shared/support/version.js';
import type { ZipEntry } from '../../../shared/support/zip.js';
import { assess } from '../assess.js';
import { type CitedFile, filesCitedIn } from '../cited-files.js';
import { readEvidenceFile } from '../files.js';
import { openSnapshot, snapshotsBetween } from '../snapshots.js';
import { keptEntriesOf, reportEntriesOf, textEntry, zipWithDigests } from './archive.js';
import { columnsOf, inUtc } from './document.js';
import { assessmentAsCsv } from './download.js';
import { type Cells, ledgerOf, type Period } from './ledger.js';

const SNAPSHOTS_INCLUDED = 100;

const CONTENTS = {
  scans: 'Every scan, retest and import that began in the period, with what it left untested',
  triage: 'Every change to a finding in the period, by a person or by a test',
  exceptions: 'The accepted risks and false positives in force during the period, with who approved each',
  overdue: 'The findings that were open past their due date during the period',
  snapshots: `The snapshots taken in the period. The folder snapshots has the newest ${SNAPSHOTS_INCLUDED}`,
} as const;

type Sheets = Record<keyof typeof CONTENTS, Cells[]>;

interface Pack {
  project: Project;
  period: Period;
  assessment: Assessment;
  snapshots: Snapshot[];
  sheets: Sheets;
}

/** A period's records for an auditor, as one ZIP. Both days are included, in UTC. */
export async function auditPackOf(
  store: Store,
  actor: Actor,
  project: Project,
  { from, to }: { from: string; to: string },
): Promise<Download> {
  const { db } = store;
  const [start, last, moment] = [`${from}T00:00:00.000Z`, `${to}T23:59:59.999Z`, now()];
  if (to < from)
    throw new ParapetError(`The period ends on ${to}, before it starts on ${from}. Swap the two days.`);
  if (start > moment)
    throw new ParapetError(`The period starts in the future, on ${from}. Give today or an earlier day.`);

  const assessment = await assess(db, project);
  const period = { start, end: last < moment ? last : now() };
  const snapshots = await snapshotsBetween(db, project.id, period);
  const sheets: Sheets = {
    scans: await scansIn(db, project, period),
    ...(await ledgerOf(db, project, period)),
    snapshots: [
      ['id', 'taken_at', 'taken_by', 'score', 'frameworks', 'sha256'],
      ...snapshots.map((one) => [
        one.id,
        one.taken_at,
        one.taken_by,
        one.score,
        one.frameworks.join(' '),
        one.sha256,
      ]),
    ],
  };
  await audit(db, actor, 'compliance.export', project.name, `${from} to ${to}`);
  return {
    name: `audit-pack-${slugOf(project.name) || project.id}-${from}-to-${to}.zip`,
    mediaType: 'application/zip',
    content: zipWithDigests(entriesOf(store, actor, { project, period, assessment, snapshots, sheets })),
  };
}

async function* entriesOf(store: Store, actor: Actor, pack: Pack): AsyncGenerator<ZipEntry> {
  const { db } = store;
  const { assessment, snapshots, sheets } = pack;
  yield textEntry('index.html', [...documentAsHtml(indexOf(pack, actor))].join(''));
  for (const [name, rows] of Object.entries(sheets)) yield textEntry(`${name}.csv`, toCsv(rows));
  const frameworks = assessment.frameworks.filter(({ is_enabled }) => is_enabled);
  yield textEntry('requirements.csv', assessmentAsCsv({ ...assessment, frameworks }));

  const cited = new Map<string, CitedFile>();
  for (const { id, taken_at } of snapshots.slice(0, SNAPSHOTS_INCLUDED)) {
    const opened = await openSnapshot(store, actor, id);
    yield* reportEntriesOf(opened, `snapshots/${taken_at.slice(0, 10)}-${id}`);
    for (const file of filesCitedIn(opened.assessment)) cited.set(file.id, file);
  }
  for (const { id, path } of filesCitedIn({ frameworks })) {
    cited.delete(id);
    yield { name: path, content: (await readEvidenceFile(db, actor, id)).content[0] };
  }
  yield* keptEntriesOf(db, cited.values());
}

/** Deleted scans too, until they are purged. */
async function scansIn(db: Database, project: Project, { start, end }: Period): Promise<Cells[]> {
  const rows = await selectScans(db)
    .where('project_id', '=', project.id)
    .where('scans.created_at', '>=', start)
    .where('scans.created_at', '<=', end)
    .where((eb) => eb.or([eb('kind', '<>', 'import'), eb('in_inventory', '=', 1)]))
    .orderBy('scans.created_at')
    .execute();
  const sheet: Cells[] = [
    [
      ...['id', 'kind', 'targets', 'status', 'started_by', 'created_at', 'finished_at'],
      ...['steps_completed', 'steps_not_completed', ...SEVERITIES, 'ephemeral', 'deleted_at'],
    ],
  ];
  await inChunks(rows, async (chunk) => {
    for (const [index, scan] of (await describeScans(db, chunk)).entries()) {
      const { starter = null, deleted_at = null } = chunk[index] ?? {};
      const done = scan.steps.filter(({ status }) => status === 'completed');
      const undone = scan.steps.filter((step) => !done.includes(step));
      sheet.push([
        ...[
          scan.id,
          scan.kind,
          scan.targets.join(' '),
          scan.status,
          starter,
          scan.created_at,
          scan.finished_at,
        ],
        done.map(({ id }) => id).join(' '),
        undone.map(({ id, status, reason }) => `${id} ${status}${reason ? `: ${reason}` : ''}`).join('; '),
        ...SEVERITIES.map((severity) => scan.finding_counts[severity]),
        ...[scan.ephemeral ? 'yes' : 'no', deleted_at],
      ]);
    }
  });
  return sheet;
}

function indexOf({ project, period, assessment, sheets }: Pack, actor: Actor): ReportDocument {
  const files = (Object.keys(CONTENTS) as (keyof Sheets)[]).map((name) => [
    `${name}.csv`,
    String(sheets[name].length - 1),
    CONTENTS[name],
  ]);
  const deadlines = SEVERITIES.map((severity) => `${severity} ${project.due_days[severity] ?? 'none'}`);
  const blocks = [
    ...paragraphs(NO_CERTIFICATION, 'warning'),
    table(columnsOf({ File: 22, Rows: 10, Holds: 68 }), [
      ...files,
      ['requirements.csv', '', 'Every requirement as it stood when the pack was made, with its attestation'],
      ['evidence/', '', 'The files of those requirements, and those that the snapshots here cite'],
      ['SHA256SUMS', '', 'The digest of each file, for "sha256sum -c"'],
    ]),
    ...paragraphs(
      `Severities, assignees and deadlines are those of the day the pack was made (in days: ${deadlines.join(', ')}). ` +
        'Scans that have been purged are missing, and so are findings that only deleted scans saw.',
      'note',
    ),
  ];
  return {
    title: 'Audit Pack',
    subject: line(project.name, 120),
    logo: undefined,
    facts: facts(
      factsOf({
        From: inUtc(period.start),
        To: inUtc(period.end),
        Made: inUtc(assessment.at),
        By: actor.name,
      }),
    ),
    credit: `${PRODUCT} ${VERSION}`,
    sections: [{ id: 'contents', title: 'What It Holds', blocks }],
  };
}
