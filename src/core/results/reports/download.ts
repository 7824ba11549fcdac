import type { Database } from '../../platform/store/sql.js';
import { FORMATS, type ReportFormat } from '../../shared/catalogue/formats.js';
import type { Download } from '../../shared/contracts/api/index.js';
import type { Report } from '../../shared/contracts/report.js';
import { contentOfAttachment } from '../findings/attachments.js';
import { reportFileName } from '../formats/export/common/file-name.js';
import { type ReportSources, renderReport } from '../formats/export/render.js';
import { watchScan } from '../scans/watch.js';
import { draftOf } from './draft.js';

export function sourcesIn(db: Database): ReportSources {
  return {
    attachment: (id) => contentOfAttachment(db, id),
    async draft({ scan: { id } }) {
      // A report that combines scans has its project's id.
      const scan = await db.selectFrom('scans').select('project_id').where('id', '=', id).executeTakeFirst();
      return draftOf(db, scan?.project_id ?? id);
    },
    events: async (scanId) => watchScan(db, scanId, { follows: false }),
  };
}

export function reportAsDownload(db: Database, report: Report, format: ReportFormat): Download {
  return {
    name: reportFileName(report, format),
    mediaType: FORMATS[format].mediaType,
    content: renderReport(sourcesIn(db), report, format),
  };
}
