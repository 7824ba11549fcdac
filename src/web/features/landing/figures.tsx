import type { ReactNode } from 'react';
import { formatDuration, formatNumber } from '../../../core/shared/catalogue/units.js';
import { useCall } from '../../api/hooks.js';
import * as ui from '../../components/index.js';
import { COLUMN } from './section.js';

function Figure({ label, value, note }: { label: string; value: string; note: string }): ReactNode {
  return (
    <dl className="border-accent border-l-2 pl-4">
      <dt className="font-medium text-sm">{label}</dt>
      <dd className="my-0.5 font-semibold text-2xl tabular-nums tracking-tight md:text-3xl">{value}</dd>
      <dd className="text-muted text-xs">{note}</dd>
    </dl>
  );
}

export function Figures(): ReactNode {
  const figures = useCall('getSiteFigures', {});
  return (
    <section aria-label="This installation in figures" className={`${COLUMN} pt-12`}>
      <ui.Loaded query={figures} what="this installation's figures" rows={2}>
        {({ targets_scanned, vulnerabilities_found, accuracy_rate, average_scan_seconds }) => (
          <div className="grid grid-cols-2 gap-8 lg:grid-cols-4">
            <Figure
              label="Targets scanned"
              value={formatNumber(targets_scanned)}
              note="On this installation"
            />
            <Figure
              label="Vulnerabilities found"
              value={formatNumber(vulnerabilities_found)}
              note="In all its projects"
            />
            <Figure
              label="Accuracy rate"
              value={accuracy_rate === null ? '–' : `${Number(accuracy_rate.toFixed(1))}%`}
              note="Findings not marked as false"
            />
            <Figure
              label="Average scan time"
              value={average_scan_seconds === null ? '–' : formatDuration(1000 * average_scan_seconds)}
              note="From start to finish"
            />
          </div>
        )}
      </ui.Loaded>
    </section>
  );
}
