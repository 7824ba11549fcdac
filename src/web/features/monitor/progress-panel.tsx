import type { ReactNode } from 'react';
import { formatDuration, formatNumber, plural } from '../../../core/shared/catalogue/units.js';
import { isActive, type ScanEntry, STEP_CATALOGUE } from '../../../core/shared/contracts/index.js';
import type { ScanView } from '../../../core/shared/contracts/scan-view.js';
import * as ui from '../../components/index.js';
import { whyNoFindings } from '../scans/names.js';
import { STEP_LOOKS, StepMark } from '../scans/step-status.js';

export function ProgressPanel({ scan, view }: { scan: ScanEntry; view: ScanView }): ReactNode {
  // The events are newer than the scan's entry, but say nothing about a run that is still queued.
  const isLive = isActive(scan.status) && view.status === 'running';
  const steps = isLive ? [...view.steps.values()] : scan.steps;
  const counts = isLive ? view.counts : scan.finding_counts;
  const traffic = (counter: 'requests' | 'connects'): string =>
    isLive
      ? `${formatNumber(view.progress[counter])} (${formatNumber(view.rateOf(counter))}/s)`
      : formatNumber(scan[counter]);
  const none = whyNoFindings(scan) ?? 'None';

  return (
    <div className="flex min-w-0 flex-col gap-4">
      <ui.Card>
        <ui.Facts
          facts={{
            Findings: Object.values(counts).some(Boolean) ? <ui.SeverityCounts counts={counts} /> : none,
            Withheld: !isActive(scan.status) && view.withheld && (
              <ui.TextLink to={`/results/${scan.id}?tab=withheld`}>
                {plural(view.withheld.count, 'request')}
              </ui.TextLink>
            ),
            Elapsed: formatDuration(view.progress.elapsed_ms),
            'Time left': isLive && view.timeLeft,
            Requests: traffic('requests'),
            'Port connects': view.progress.connects > 0 && traffic('connects'),
          }}
        />
      </ui.Card>
      {steps.length > 0 && (
        <ui.Card title="Steps">
          <ul className="flex flex-col gap-2.5">
            {steps.map(({ id, status, reason }) => {
              const { done = 0, total = 0 } = view.progress.steps.find((step) => step.id === id) ?? {};
              const { name } = STEP_CATALOGUE[id];
              const isRunning = status === 'running' && total > 0;
              return (
                <li key={id} className="flex flex-col gap-1.5 text-sm">
                  <div className="flex items-center gap-2">
                    <StepMark status={status} />
                    <span className="mr-auto truncate">{name}</span>
                    <span className="text-muted text-xs tabular-nums">
                      {isRunning ? `${formatNumber(done)}/${formatNumber(total)}` : STEP_LOOKS[status].label}
                    </span>
                  </div>
                  {isRunning && <ui.Meter label={name} value={done} max={total} />}
                  {reason && <p className="wrap-anywhere -mt-1 pl-6 text-muted text-xs">{reason}</p>}
                </li>
              );
            })}
          </ul>
        </ui.Card>
      )}
    </div>
  );
}
