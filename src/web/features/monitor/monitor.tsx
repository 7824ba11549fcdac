import { CircleStop, FileText, Play } from 'lucide-react';
import type { ReactNode } from 'react';
import { isActive, type ScanEntry } from '../../../core/shared/contracts/index.js';
import * as ui from '../../components/index.js';
import { useQueryString } from '../../support/query.js';
import { nameOfScan } from '../scans/names.js';
import { useScanControls } from '../scans/use-scan-controls.js';
import { useScanProject } from '../scans/use-scan-project.js';
import { ProgressPanel } from './progress-panel.js';
import { Terminal } from './terminal.js';
import { useScanLog } from './use-scan-log.js';

function Picker({ scan, others }: { scan: ScanEntry; others: ScanEntry[] }): ReactNode {
  const [, change] = useQueryString();
  if (others.length === 0) return <h2 className="truncate font-medium font-mono">{nameOfScan(scan)}</h2>;
  return (
    <ui.Select
      aria-label="Scan to watch"
      value={scan.id}
      onChange={({ target }) => change({ scan: target.value })}
    >
      {[scan, ...others].map((each) => (
        <option key={each.id} value={each.id}>
          {nameOfScan(each)} ({each.id})
        </option>
      ))}
    </ui.Select>
  );
}

export function Monitor({ scan, active }: { scan: ScanEntry; active: ScanEntry[] }): ReactNode {
  const isRunning = isActive(scan.status);
  const { log, connection } = useScanLog(scan.id, isRunning);
  const { canChange } = useScanProject(scan);
  const { cancel, resume } = useScanControls();
  const status = scan.status === 'pending' && log.view.status === 'running' ? 'running' : scan.status;
  return (
    <>
      <div className="flex flex-wrap items-center gap-2">
        <div className="mr-auto min-w-0 max-w-full">
          <Picker scan={scan} others={active.filter(({ id }) => id !== scan.id)} />
        </div>
        {canChange && isRunning && (
          <ui.Button icon={CircleStop} busy={cancel.isPending} onClick={() => cancel.mutate({ id: scan.id })}>
            Cancel Scan
          </ui.Button>
        )}
        {canChange && scan.resumable && (
          <ui.Button icon={Play} busy={resume.isPending} onClick={() => resume.mutate({ id: scan.id })}>
            Resume
          </ui.Button>
        )}
        <ui.ButtonLink
          to={`/results/${scan.id}`}
          icon={FileText}
          variant={isRunning ? 'secondary' : 'primary'}
        >
          {isRunning ? 'Results So Far' : 'View Results'}
        </ui.ButtonLink>
      </div>
      <div className="grid grid-cols-1 items-start gap-4 lg:grid-cols-[minmax(0,1fr)_19rem]">
        <Terminal log={log} status={status} connection={connection} />
        <ProgressPanel scan={scan} view={log.view} />
      </div>
    </>
  );
}
