import type { ReactNode } from 'react';
import { formatNumber } from '../../../core/shared/catalogue/units.js';
import { SEVERITIES, type Severity } from '../../../core/shared/contracts/index.js';
import { sentenceCase } from '../../support/format.js';
import { SEVERITY_LOOKS, SeverityMark } from '../severity.js';

const RING = { cx: 50, cy: 50, r: 44, fill: 'none', strokeWidth: 10, pathLength: 100 };
const GAP = 0.8;

interface SeverityDonutProps {
  counts: Record<Severity, number>;
  unit: string;
}

export function SeverityDonut({ counts, unit }: SeverityDonutProps): ReactNode {
  const sumOf = (severities: readonly Severity[]): number =>
    severities.reduce((sum, severity) => sum + counts[severity], 0);
  const total = sumOf(SEVERITIES);
  const present = SEVERITIES.filter((severity) => counts[severity] > 0);
  const gap = present.length > 1 ? GAP : 0;
  return (
    <div className="flex flex-wrap items-center justify-center gap-x-6 gap-y-4">
      <div className="relative size-36 shrink-0">
        <svg viewBox="0 0 100 100" aria-hidden="true" className="-rotate-90">
          {total === 0 && <circle {...RING} stroke="var(--pp-line)" />}
          {present.map((severity, index) => (
            <circle
              key={severity}
              {...RING}
              stroke={SEVERITY_LOOKS[severity].colour}
              strokeDasharray={`${Math.max((counts[severity] / total) * 100 - gap, GAP)} 100`}
              strokeDashoffset={(-sumOf(present.slice(0, index)) / total) * 100}
            />
          ))}
        </svg>
        <p className="absolute inset-0 flex flex-col items-center justify-center text-muted text-xs">
          <span className="font-semibold text-2xl text-ink tabular-nums">{formatNumber(total)}</span> {unit}
        </p>
      </div>
      <ul className="flex min-w-28 flex-1 flex-col gap-2 text-sm">
        {SEVERITIES.map((severity) => (
          <li key={severity} className="flex items-center gap-2">
            <SeverityMark severity={severity} />
            <span className="text-muted">{sentenceCase(severity)}</span>{' '}
            <span className="ml-auto font-medium tabular-nums">{formatNumber(counts[severity])}</span>
          </li>
        ))}
      </ul>
    </div>
  );
}
