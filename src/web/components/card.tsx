import type { UseQueryResult } from '@tanstack/react-query';
import type { LucideIcon } from 'lucide-react';
import { type ReactNode, useId } from 'react';
import { formatNumber } from '../../core/shared/catalogue/units.js';
import { cx } from '../support/classes.js';
import { Skeleton } from './states.js';

export const CARD = 'min-w-0 rounded-xl border bg-surface shadow-card';

interface CardProps {
  title?: ReactNode;
  description?: ReactNode;
  actions?: ReactNode;
  /** Without padding, for a table or a list. */
  flush?: boolean;
  className?: string;
  children?: ReactNode;
}

export function Card({ title, description, actions, flush, className, children }: CardProps): ReactNode {
  const id = useId();
  return (
    <section
      aria-labelledby={title ? id : undefined}
      className={cx(CARD, flush && 'overflow-clip', className)}
    >
      {title && (
        <div
          className={cx(
            'flex flex-wrap items-center justify-between gap-x-4 gap-y-2 px-4 pt-3.5',
            flush && 'border-b pb-3.5',
          )}
        >
          <div className="min-w-0 flex-1 basis-40">
            <h2 id={id} className="font-semibold">
              {title}
            </h2>
            {description && <p className="text-muted text-sm">{description}</p>}
          </div>
          {actions && <div className="flex flex-wrap items-center gap-2">{actions}</div>}
        </div>
      )}
      {flush ? children : <div className="p-4">{children}</div>}
    </section>
  );
}

interface StatTileProps {
  label: string;
  /** Undefined while it loads. */
  value: ReactNode;
  note?: ReactNode;
  icon?: LucideIcon;
}

export function StatTile({ label, value, note, icon: Icon }: StatTileProps): ReactNode {
  return (
    <dl className={cx(CARD, 'p-4')}>
      <dt className="flex items-center justify-between gap-2 font-medium text-muted text-sm">
        {label}
        {Icon && <Icon />}
      </dt>
      <dd className="mt-2 font-semibold text-2xl tabular-nums tracking-tight">
        {typeof value === 'number' ? formatNumber(value) : (value ?? <Skeleton className="h-8 w-16" />)}
      </dd>
      {note && <dd className="mt-1 text-muted text-xs">{note}</dd>}
    </dl>
  );
}

/** For four tiles, or five. */
export function StatGrid({ children }: { children: ReactNode }): ReactNode {
  return (
    <div className="grid grid-cols-2 gap-3 max-lg:*:odd:last:col-span-2 lg:auto-cols-fr lg:grid-flow-col lg:grid-cols-none lg:gap-4">
      {children}
    </div>
  );
}

/** A tile's count, which is undefined while its query loads. */
export function countIn<Data>(
  { data, isError }: UseQueryResult<Data>,
  pick: (data: Data) => number | '–',
): ReactNode {
  if (data !== undefined) return pick(data);
  return isError ? '–' : undefined;
}
