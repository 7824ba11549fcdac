import type { ReactNode } from 'react';

interface MeterProps {
  label: string;
  value: number;
  max?: number;
  /** Any CSS colour. The default is green, so it suits only progress: give one wherever more can mean worse. */
  colour?: string;
}

export function Meter({ label, value, max = 100, colour = 'var(--pp-accent)' }: MeterProps): ReactNode {
  const share = max > 0 ? Math.min(value / max, 1) : 0;
  return (
    <span
      role="progressbar"
      aria-label={label}
      aria-valuenow={Math.min(value, max)}
      aria-valuemax={max}
      className="block h-1.5 w-full overflow-hidden rounded-full bg-line"
    >
      <span
        className="block h-full rounded-full transition-[width]"
        style={{ width: `${share * 100}%`, background: colour }}
      />
    </span>
  );
}

/** How much of a limit or a capacity is used. */
export function LoadMeter({ max = 100, ...meter }: Omit<MeterProps, 'colour'>): ReactNode {
  const share = meter.value / max;
  const colour =
    share >= 0.9 ? 'var(--pp-critical-mark)' : share >= 0.75 ? 'var(--pp-medium-mark)' : undefined;
  return <Meter {...meter} max={max} colour={colour} />;
}
