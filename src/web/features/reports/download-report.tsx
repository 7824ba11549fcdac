import { ChevronDown, Download, FilePen } from 'lucide-react';
import type { ReactNode } from 'react';
import { FORMATS, REPORT_FORMATS, type ReportFormat } from '../../../core/shared/contracts/index.js';
import { download } from '../../api/client.js';
import { useSubmission } from '../../api/use-submission.js';
import * as ui from '../../components/index.js';
import { toast, toastError } from '../../support/toast.js';

const NAMES: Record<ReportFormat, string> = {
  table: 'Terminal table',
  text: 'Text',
  markdown: 'Markdown',
  html: 'HTML',
  pdf: 'PDF',
  docx: 'Word',
  csv: 'CSV',
  json: 'JSON',
  jsonl: 'JSON Lines',
  sarif: 'SARIF',
  junit: 'JUnit',
  gitlab: 'GitLab DAST',
};

interface DownloadReportProps {
  of: { scan_id: string } | { project: string };
  usual?: ReportFormat;
  disabled?: boolean;
}

export function EditReport({ scanId }: { scanId?: string }): ReactNode {
  return (
    <ui.ButtonLink to={scanId ? `/report?scan=${scanId}` : '/report'} icon={FilePen}>
      <span className="max-sm:sr-only">Edit Report</span>
    </ui.ButtonLink>
  );
}

/** The button gives the usual format, and the menu beside it every format that is a file. */
export function DownloadReport({ of, usual = 'text', disabled }: DownloadReportProps): ReactNode {
  const { mutate, isPending } = useSubmission({
    mutationFn: (format: ReportFormat) => download('downloadReport', { ...of, format }),
    onSuccess: (name) => toast({ title: 'Report Downloaded', text: name }),
    onError: (error) => toastError('Download Failed', error),
  });
  const more = (
    <ui.Button
      aria-label="Other formats"
      icon={ChevronDown}
      disabled={disabled || isPending}
      className="-ml-px rounded-l-none px-2!"
    />
  );
  return (
    <div className="flex">
      <ui.Button
        icon={Download}
        busy={isPending}
        disabled={disabled}
        className="rounded-r-none"
        onClick={() => mutate(usual)}
      >
        Download Report
      </ui.Button>
      <ui.Menu trigger={more}>
        {REPORT_FORMATS.filter((format) => FORMATS[format].endings.length > 0).map((format) => (
          <ui.MenuItem key={format} onSelect={() => mutate(format)}>
            {NAMES[format]}
            <span aria-hidden="true" className="ml-auto font-mono text-muted text-xs">
              {FORMATS[format].endings[0]}
            </span>
          </ui.MenuItem>
        ))}
      </ui.Menu>
    </div>
  );
}
