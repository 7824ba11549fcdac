import type { ComponentProps, ReactNode } from 'react';
import { formatNumber } from '../../../core/shared/catalogue/units.js';
import { formatDay } from '../../support/format.js';

interface DayChartProps extends Pick<ComponentProps<'svg'>, 'onPointerMove' | 'onPointerLeave' | 'children'> {
  headline: ReactNode;
  /** A text alternative to the chart, for screen readers. */
  label: string;
  days: readonly { date: string }[];
  top: number;
}

/** The frame of a chart by day. Its children draw with one unit a day, and with `top` at y = 0. */
export function DayChart({ headline, label, days, top, children, ...events }: DayChartProps): ReactNode {
  return (
    <div className="grid grid-cols-[auto_1fr] gap-x-2 text-muted text-xs tabular-nums">
      <p className="col-span-2 mb-4 flex flex-wrap items-center gap-x-3 text-ink">{headline}</p>
      <div aria-hidden="true" className="-my-2 flex flex-col justify-between text-right">
        {[top, top / 2, 0].map((tick) => (
          <span key={tick}>{formatNumber(tick)}</span>
        ))}
      </div>
      <svg
        role="img"
        aria-label={label}
        viewBox={`0 0 ${days.length} ${top}`}
        preserveAspectRatio="none"
        className="h-32 w-full overflow-visible"
        {...events}
      >
        <path
          d={[0, top / 2, top].map((y) => `M0 ${y}H${days.length}`).join('')}
          stroke="var(--pp-line)"
          vectorEffect="non-scaling-stroke"
        />
        {children}
      </svg>
      <div aria-hidden="true" className="col-start-2 mt-1.5 flex justify-between">
        {[days[0], days.at(-1)].map(
          (day, end) => day && <span key={end ? 'last' : 'first'}>{formatDay(day.date)}</span>,
        )}
      </div>
    </div>
  );
}
