import { type ReactNode, useState } from 'react';
import type { ResponseOf } from '../../../core/shared/contracts/index.js';
import { usePagedCall } from '../../api/hooks.js';
import * as ui from '../../components/index.js';
import { formatDay } from '../../support/format.js';
import { useProject } from '../projects/current-project.js';
import { PERIODS } from '../statistics/charts.js';

const MODES = [
  { value: 'risk', label: 'Risk' },
  { value: 'open', label: 'Findings' },
] as const;
const TOP_SCORE = 10;

function RiskLine({ days }: { days: ResponseOf<'getRiskTrends'>['trends'] }): ReactNode {
  const scored = days.flatMap(({ date, risk_score, risk_level }, x) =>
    risk_score === null || risk_level === null ? [] : [{ date, x, score: risk_score, level: risk_level }],
  );
  const [first, last] = [scored[0], scored.at(-1)];
  if (!first || !last) return <p className="text-muted text-sm">Nothing was scanned in this time.</p>;
  const now = `${last.score.toFixed(1)} of ${TOP_SCORE}`;
  const summary = first === last ? now : `${now}, from ${first.score.toFixed(1)} on ${formatDay(first.date)}`;
  const colour = ui.colourOfRisk(last.level);
  const line = scored
    .map(({ x, score }, index) => `${index === 0 ? `M${x} ` : 'V'}${TOP_SCORE - score}H${x + 1}`)
    .join('');
  return (
    <ui.DayChart headline={summary} label={`The risk score is ${summary}`} days={days} top={TOP_SCORE}>
      <path d={`${line}V${TOP_SCORE}H${first.x}Z`} fill={colour} opacity={0.15} />
      <path d={line} fill="none" stroke={colour} strokeWidth={2} vectorEffect="non-scaling-stroke" />
    </ui.DayChart>
  );
}

export function RiskTrendCard(): ReactNode {
  const [mode, setMode] = useState<'risk' | 'open'>('risk');
  const [days, setDays] = useState(30);
  const trends = usePagedCall('getRiskTrends', { project: useProject().project.id, days });
  const actions = (
    <>
      <ui.Segmented label="Measure" value={mode} options={MODES} onChange={setMode} />
      <ui.Segmented label="Period" value={days} options={PERIODS} onChange={setDays} />
    </>
  );
  return (
    <ui.Card title="Risk Trend" actions={actions} className="lg:col-span-2">
      <ui.Loaded query={trends} what="the trend">
        {({ trends }) => (mode === 'risk' ? <RiskLine days={trends} /> : <ui.TrendChart days={trends} />)}
      </ui.Loaded>
    </ui.Card>
  );
}
