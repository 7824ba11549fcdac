import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { createGunzip, createGzip } from 'node:zlib';
import type { Actor } from '../../access/accounts/actor.js';
import { isVisible } from '../../access/projects/access.js';
import { type Page, type Paging, pageOf } from '../../platform/store/paging.js';
import { type Database, now, storable } from '../../platform/store/sql.js';
import type { Store } from '../../platform/store/store.js';
import { FORMATS, type ReportFormat } from '../../shared/catalogue/formats.js';
import { LIMITS } from '../../shared/catalogue/limits.js';
import type { Download, StoredReport } from '../../shared/contracts/api/index.js';
import type { Report } from '../../shared/contracts/report.js';
import { NotFoundError, ParapetError } from '../../shared/support/errors.js';
import { newId, truncate } from '../../shared/support/text.js';
import { reportAsDownload } from './download.js';

/** Stores a report as it reads today. The project's oldest reports are deleted to make room. */
export async function keepReport(
  db: Database,
  actor: Actor,
  { projectId, report, format }: { projectId: string; report: Report; format: ReportFormat },
): Promise<StoredReport> {
  const { name, content } = reportAsDownload(db, report, format);
  const gzip = createGzip();
  const packed = await pipeline(Readable.from(content), gzip, collect);
  const entry: StoredReport = {
    id: newId(),
    name,
    format,
    scan_id: report.scan.kind === 'project' ? null : report.scan.id,
    size: gzip.bytesWritten,
    created_by: actor.name,
    created_at: now(),
  };
  await db
    .insertInto('reports')
    .values({ ...entry, project_id: projectId, content: packed.toString('base64') })
    .execute();

  const own = db.selectFrom('reports').select('id').where('project_id', '=', projectId);
  await db
    .deleteFrom('reports')
    .where('project_id', '=', projectId)
    .where('id', 'not in', own.orderBy('created_at', 'desc').limit(LIMITS.reportsPerProject))
    .execute();
  return entry;
}

export function listKeptReports(
  db: Database,
  projectId: string,
  paging: Paging,
): Promise<Page<StoredReport>> {
  const query = undeleted(db)
    .select(['id', 'name', 'format', 'scan_id', 'size', 'created_by', 'created_at'])
    .where('project_id', '=', projectId);
  return pageOf(query.orderBy('created_at', 'desc').orderBy('id'), paging);
}

export async function readKeptReport({ db, vault }: Store, actor: Actor, id: string): Promise<Download> {
  const row = await undeleted(db)
    .select(['name', 'format', 'content'])
    .where('id', '=', storable(id))
    .where(isVisible(actor, 'reports.project_id'))
    .executeTakeFirst();
  if (!row) throw new NotFoundError(`There is no report "${truncate(id, 40)}".`);
  const content = createGunzip().end(Buffer.from(vault.open(row.content), 'base64'));
  return { name: row.name, mediaType: FORMATS[row.format].mediaType, content };
}

/** The report of a deleted scan is hidden with it. */
function undeleted(db: Database) {
  const deleted = db.selectFrom('scans').select('id').where('deleted_at', 'is not', null);
  return db
    .selectFrom('reports')
    .where((eb) => eb.or([eb('scan_id', 'is', null), eb('scan_id', 'not in', deleted)]));
}

async function collect(source: AsyncIterable<Buffer>): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of source) {
    size += chunk.length;
    if (size > LIMITS.storedReportBytes)
      throw new ParapetError('The report is too large to keep. Download it instead.', 'too_large');
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}
