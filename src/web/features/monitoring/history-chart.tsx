import type { ReactNode } from 'react';
import { MEASURES, type Measure, type ResponseOf } from '../../../core/shared/contracts/index.js';
import { formatMilliseconds } from './readings.js';

type MetricHistory = ResponseOf<'getAssetPerformance'>['history'];

const percent = (value: number): string => `${Math.round(value)}%`;
const megabytes = (value: number): string => `${(value / 1e6).toFixed(2)} MB/s`;

const LOOKS: Record<Measure, { label: string; format: (value: number) => string }> = {
  availability: { label: 'Availability', format: percent },
  response_ms: { label: 'Response time', format: formatMilliseconds },
  cpu_usage: { label: 'CPU', format: percent },
  memory_usage: { label: 'Memory', format: percent },
  disk_usage: { label: 'Disk', format: percent },
  network_in: { label: 'Network in', format: megabytes },
  network_out: { label: 'Network out', format: megabytes },
};

/** A bar for each step of time, so that one without a reading shows as a gap. */
function Chart({ measure, history }: { measure: Measure; history: MetricHistory }): ReactNode {
  const { label, format } = LOOKS[measure];
  const points = history.samples.flatMap(({ at, means }) => {
    const x = (Date.parse(at) - Date.parse(history.from)) / 1000 / history.step_seconds;
    return means[measure] === undefined ? [] : [{ x, value: means[measure] }];
  });
  if (points.length === 0) return null;
  const values = points.map(({ value }) => value);
  const top = format === percent ? 100 : Math.max(...values) || 1;
  const summary = `mean ${format(values.reduce((sum, value) => sum + value) / values.length)}, peak ${format(Math.max(...values))}`;
  return (
    <figure>
      <figcaption className="mb-1 flex flex-wrap justify-between gap-x-2 text-xs">
        <span className="font-medium">{label}</span>
        <span className="text-muted tabular-nums">{summary}</span>
      </figcaption>
      <svg
        role="img"
        aria-label={`${label}: ${summary}`}
        viewBox={`0 0 ${history.steps} 100`}
        preserveAspectRatio="none"
        className="h-14 w-full rounded-md bg-canvas"
      >
        {points.map(({ x, value }) => {
          const height = Math.max((value / top) * 100, 2);
          return (
            <rect key={x} x={x + 0.1} y={100 - height} width={0.8} height={height} fill="var(--pp-accent)" />
          );
        })}
      </svg>
    </figure>
  );
}

export function HistoryCharts({ history }: { history: MetricHistory }): ReactNode {
  if (history.samples.length === 0) return <p className="text-muted">Nothing was measured in this time.</p>;
  return (
    <div className="grid gap-4 sm:grid-cols-2">
      {MEASURES.map((measure) => (
        <Chart key={measure} measure={measure} history={history} />
      ))}
    </div>
  );
}
