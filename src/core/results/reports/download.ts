import type { Database } from '../../platform/store/sql.js';
import { FORMATS, type ReportFormat } from '../../shared/catalogue/formats.js';
import type { Download } from '../../shared/contracts/api/index.js';
import type { Report } from '../../shared/contracts/report.js';
import { contentOfAttachment } from '../findings/attachments.js';
import { reportFileName } from '../formats/export/common/file-name.js';
import { type ReportSources, renderReport } from '../formats/export/render.js';
import { watchScan } from '../scans/watch.js';

export function sourcesIn(db: Database): ReportSources {
  return {
    attachment: (id) => contentOfAttachment(db, id),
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
