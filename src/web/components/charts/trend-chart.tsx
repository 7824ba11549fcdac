import { type PointerEvent, type ReactNode, useState } from 'react';
import { formatNumber } from '../../../core/shared/catalogue/units.js';
import { type ResponseOf, SEVERITIES } from '../../../core/shared/contracts/index.js';
import { formatDay } from '../../support/format.js';
import { SEVERITY_LOOKS, SeverityCounts } from '../severity.js';
import { DayChart } from './day-chart.js';

type Day = ResponseOf<'getRiskTrends'>['trends'][number];

/** An even, round number at or above the value, so that the middle line has a whole label. */
function ceilingOf(value: number): number {
  const step = 2 * 10 ** Math.max(Math.floor(Math.log10(value / 3 || 1)), 0);
  return Math.max(Math.ceil(value / step), 1) * step;
}

function Bar({ day, x, top }: { day: Day; x: number; top: number }): ReactNode {
  return SEVERITIES.map((severity, index) => {
    const reach = SEVERITIES.slice(0, index + 1).reduce((sum, each) => sum + day.by_severity[each], 0);
    const height = day.by_severity[severity];
    const fill = SEVERITY_LOOKS[severity].colour;
    return (
      height > 0 && (
        <rect key={severity} x={x + 0.15} y={top - reach} width={0.7} height={height} fill={fill} />
      )
    );
  });
}

/** A stacked bar a day, worst at the bottom. The line above it reads out the day under the pointer. */
export function TrendChart({ days }: { days: Day[] }): ReactNode {
  const [pointed, setPointed] = useState<number>();
  const [first, last] = [days[0], days.at(-1)];
  if (!first || !last) return null;

  const shown = days[pointed ?? -1] ?? last;
  const top = ceilingOf(Math.max(...days.map(({ open }) => open)));
  const point = ({ currentTarget, clientX }: PointerEvent): void => {
    const { left, width } = currentTarget.getBoundingClientRect();
    setPointed(Math.floor(((clientX - left) / width) * days.length));
  };
  const headline = (
    <>
      <span className="font-medium">
        {formatDay(shown.date)}: {formatNumber(shown.open)} open
      </span>
      <SeverityCounts counts={shown.by_severity} />
    </>
  );
  return (
    <DayChart
      headline={headline}
      label={`Open findings went from ${first.open} on ${formatDay(first.date)} to ${last.open} on ${formatDay(last.date)}`}
      days={days}
      top={top}
      onPointerMove={point}
      onPointerLeave={() => setPointed(undefined)}
    >
      {pointed !== undefined && <rect x={pointed} width={1} height={top} fill="var(--pp-subtle)" />}
      {days.map((day, x) => (
        <Bar key={day.date} day={day} x={x} top={top} />
      ))}
    </DayChart>
  );
}
