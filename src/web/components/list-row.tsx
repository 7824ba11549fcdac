import type { ReactNode } from 'react';
import { cx } from '../support/classes.js';

interface ListRowProps {
  title: ReactNode;
  /** Beside the title. */
  badges?: ReactNode;
  actions?: ReactNode;
  children?: ReactNode;
}

/** One entry of a `<ul>` in a flush card: its name, some lines about it, and its buttons. */
export function ListRow({ title, badges, actions, children }: ListRowProps): ReactNode {
  return (
    <li className="flex flex-wrap items-center gap-x-4 gap-y-2 px-4 py-3">
      <div className="min-w-0 flex-1 basis-48">
        <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
          <span className="wrap-anywhere font-medium text-sm">{title}</span>
          {badges}
        </div>
        {children && (
          <div className="wrap-anywhere mt-1 flex flex-col gap-1 text-muted text-xs">{children}</div>
        )}
      </div>
      {actions && <div className="flex flex-wrap items-center gap-1">{actions}</div>}
    </li>
  );
}

export function Chips({ items }: { items: readonly string[] }): ReactNode {
  return (
    <span className="flex flex-wrap gap-1">
      {items.map((item) => (
        <span
          key={item}
          className="wrap-anywhere rounded-md bg-subtle px-1.5 py-0.5 font-mono text-muted text-xs"
        >
          {item}
        </span>
      ))}
    </span>
  );
}

const DOTS = {
  success: 'bg-success',
  medium: 'bg-medium-mark',
  danger: 'bg-danger',
  neutral: 'bg-line-strong',
};
export type DotTone = keyof typeof DOTS;

/** A dot with its label, so that colour is never the only sign. */
export function StatusDot({ tone, children }: { tone: DotTone; children: ReactNode }): ReactNode {
  return (
    <span className="inline-flex items-center gap-1.5 whitespace-nowrap text-muted text-xs">
      <span data-tone={tone} className={cx('size-2 shrink-0 rounded-full', DOTS[tone])} />
      {children}
    </span>
  );
}
