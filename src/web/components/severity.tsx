import type { ReactNode } from 'react';
import { formatNumber } from '../../core/shared/catalogue/units.js';
import { type Analysis, SEVERITIES, type Severity } from '../../core/shared/contracts/index.js';
import { sentenceCase } from '../support/format.js';
import { Badge, type Tone } from './badge.js';

/** Each severity has its own shape, so that colour is never the only sign. */
export const SEVERITY_LOOKS: Record<Severity, { tone: Tone; colour: string; shape: string }> = {
  critical: { tone: 'danger', colour: 'var(--pp-critical-mark)', shape: 'M6 0l5.3 3v6L6 12 .7 9V3Z' },
  high: { tone: 'warning', colour: 'var(--pp-high-mark)', shape: 'M6 0l6 6-6 6-6-6Z' },
  medium: { tone: 'medium', colour: 'var(--pp-medium-mark)', shape: 'M0 1.5h12L6 11.5Z' },
  low: { tone: 'low', colour: 'var(--pp-low-mark)', shape: 'M6 1a5 5 0 1 0 0 10A5 5 0 0 0 6 1Z' },
  info: { tone: 'neutral', colour: 'var(--pp-info-mark)', shape: 'M1 4h10v4H1Z' },
};

export function colourOfRisk(level: Analysis['risk_level']): string {
  return SEVERITY_LOOKS[level.toLowerCase() as Lowercase<typeof level>].colour;
}

export function SeverityMark({ severity }: { severity: Severity }): ReactNode {
  const { colour, shape } = SEVERITY_LOOKS[severity];
  return (
    <svg viewBox="0 0 12 12" aria-hidden="true" className="size-2.5 shrink-0">
      <path d={shape} fill={colour} />
    </svg>
  );
}

export function SeverityBadge({ severity }: { severity: Severity }): ReactNode {
  return (
    <Badge tone={SEVERITY_LOOKS[severity].tone}>
      <SeverityMark severity={severity} />
      {sentenceCase(severity)}
    </Badge>
  );
}

/** A mark and a count for each severity that has any. */
export function SeverityCounts({ counts }: { counts: Record<Severity, number> }): ReactNode {
  return (
    <span className="relative inline-flex flex-wrap items-center gap-x-2.5 text-xs tabular-nums">
      {SEVERITIES.filter((severity) => counts[severity] > 0).map((severity) => (
        <span key={severity} title={sentenceCase(severity)} className="inline-flex items-center gap-1">
          <SeverityMark severity={severity} />
          {formatNumber(counts[severity])}
          <span className="sr-only"> {severity}</span>
        </span>
      ))}
    </span>
  );
}
