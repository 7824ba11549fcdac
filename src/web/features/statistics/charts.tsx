import { type ReactNode, useState } from 'react';
import { formatNumber } from '../../../core/shared/catalogue/units.js';
import type { Statistics } from '../../../core/shared/contracts/index.js';
import { useCall, usePagedCall } from '../../api/hooks.js';
import * as ui from '../../components/index.js';
import { useProject } from '../projects/current-project.js';

export const PERIODS = [7, 30, 90].map((days) => ({ value: days, label: `${days} days` }));
const CHECKS_SHOWN = 5;

export function TrendCard(): ReactNode {
  const { project } = useProject();
  const [days, setDays] = useState(30);
  const trends = usePagedCall('getRiskTrends', { project: project.id, days });
  return (
    <ui.Card
      title="Open Findings over Time"
      actions={<ui.Segmented label="Period" value={days} options={PERIODS} onChange={setDays} />}
      className="lg:col-span-2"
    >
      <ui.Loaded query={trends} what="the trend">
        {({ trends }) => <ui.TrendChart days={trends} />}
      </ui.Loaded>
    </ui.Card>
  );
}

export function SeverityCard({ statistics }: { statistics: Statistics }): ReactNode {
  const { risk_score, risk_level, open_by_severity } = statistics;
  const risk = risk_level && `Risk ${risk_score?.toFixed(1)} of 10, ${risk_level.toLowerCase()}`;
  return (
    <ui.Card title="Open by Severity" description={risk}>
      <div className="pt-2">
        <ui.SeverityDonut counts={open_by_severity} unit="open" />
      </div>
    </ui.Card>
  );
}

export function TopChecksCard(): ReactNode {
  const { project } = useProject();
  const overview = useCall('getThreatOverview', { project: project.id });
  return (
    <ui.Card title="Most Frequent Weaknesses">
      <ui.Loaded query={overview} what="the weaknesses">
        {({ top_checks }) => (
          <ul className="flex flex-col gap-3 text-sm">
            {top_checks.length === 0 && <li className="text-muted">No finding is open.</li>}
            {top_checks.slice(0, CHECKS_SHOWN).map(({ check, title, severity, count }) => (
              <li key={`${check} ${severity}`} className="relative flex flex-col gap-1.5">
                <span className="flex items-center gap-2">
                  <ui.SeverityMark severity={severity} />
                  <span className="sr-only">{severity}</span>
                  <span className="truncate" title={title}>
                    {title}
                  </span>
                  <span className="ml-auto font-medium tabular-nums">{formatNumber(count)}</span>
                </span>
                <ui.Meter
                  label={title}
                  value={count}
                  max={Math.max(...top_checks.map((each) => each.count))}
                  colour={ui.SEVERITY_LOOKS[severity].colour}
                />
              </li>
            ))}
          </ul>
        )}
      </ui.Loaded>
    </ui.Card>
  );
}
