import type { UseQueryResult } from '@tanstack/react-query';
import { Inbox, type LucideIcon, RotateCw, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { cx } from '../support/classes.js';
import { isOutage, messageOf } from '../support/errors.js';
import { Alert } from './alert.js';
import { TONES, type Tone } from './badge.js';
import { Button } from './button.js';
import { LogoMark } from './logo.js';

export function Skeleton({ className }: { className: string }): ReactNode {
  return <span data-loading className={cx('block animate-pulse rounded-md bg-subtle', className)} />;
}

export function SkeletonRows({ rows = 4, label = 'Loading' }: { rows?: number; label?: string }): ReactNode {
  return (
    <div role="status" aria-label={label} className="flex flex-col gap-3 p-4">
      {[...Array(rows).keys()].map((row) => (
        <Skeleton key={row} className={cx('h-6', row % 2 ? 'w-4/5' : 'w-full')} />
      ))}
    </div>
  );
}

export function LoadingScreen({ text = 'Loading...' }: { text?: string }): ReactNode {
  return (
    <div data-loading role="status" className="flex min-h-[70dvh] flex-col items-center justify-center gap-3">
      <LogoMark className="size-8 animate-pulse" />
      <p className="text-muted text-sm">{text}</p>
    </div>
  );
}

interface EmptyStateProps {
  title: string;
  text?: ReactNode;
  icon?: LucideIcon;
  tone?: Tone;
  /** Buttons or links for the next step. */
  children?: ReactNode;
}

export function EmptyState({
  title,
  text,
  icon: Icon = Inbox,
  tone = 'neutral',
  children,
}: EmptyStateProps): ReactNode {
  return (
    <div className="flex flex-col items-center px-6 py-10 text-center">
      <span className={cx('mb-3 grid size-10 place-items-center rounded-xl', TONES[tone])}>
        <Icon className="size-5" />
      </span>
      <p className="font-semibold">{title}</p>
      {text && <p className="wrap-anywhere mt-1 max-w-md text-muted text-sm">{text}</p>}
      {children && <div className="mt-4 flex flex-wrap justify-center gap-2">{children}</div>}
    </div>
  );
}

interface ErrorStateProps {
  title: string;
  /** An error, or its message. */
  error: unknown;
  onRetry: () => void;
}

export function ErrorState({ title, error, onRetry }: ErrorStateProps): ReactNode {
  const text = typeof error === 'string' ? error : messageOf(error);
  return (
    <div role="alert">
      <EmptyState icon={TriangleAlert} tone="danger" title={title} text={text}>
        <Button icon={RotateCw} onClick={onRetry}>
          Retry
        </Button>
      </EmptyState>
    </div>
  );
}

/** Above data whose refresh has failed. The data stays, and with it whatever is typed or open there. */
export function RefreshFailure({ error, onRetry }: Omit<ErrorStateProps, 'title'>): ReactNode {
  return (
    <Alert tone="warning" title="This could not be refreshed" className="mb-3">
      {messageOf(error)}{' '}
      <button type="button" className="link" onClick={onRetry}>
        Retry
      </button>
    </Alert>
  );
}

interface LoadedProps<Data> {
  query: UseQueryResult<Data>;
  /** Completes "Could not load". */
  what: string;
  /** The whole title of the error, instead of one made from `what`. */
  failure?: string;
  /** For screen readers, while it loads. */
  loading?: string;
  rows?: number;
  children: (data: Data) => ReactNode;
}

/** A query's skeleton, its error with Retry, or its data. */
export function Loaded<Data>({
  query,
  what,
  failure = `Could not load ${what}`,
  loading,
  rows,
  children,
}: LoadedProps<Data>): ReactNode {
  if (query.isPending) return <SkeletonRows rows={rows} label={loading} />;
  const problem = { error: query.error, onRetry: () => query.refetch() };
  if (query.isLoadingError || (query.isError && !isOutage(query.error)))
    return <ErrorState title={failure} {...problem} />;
  return (
    <>
      {query.isError && <RefreshFailure {...problem} />}
      {children(query.data)}
    </>
  );
}

interface LoadedListProps<Data> extends LoadedProps<Data> {
  empty: EmptyStateProps;
  footer?: (data: Data) => ReactNode;
  children: (data: Data) => ReactNode[];
}

/** A query whose data is shown as list items, or as an empty state if there are none. */
export function LoadedList<Data>({ empty, footer, children, ...loaded }: LoadedListProps<Data>): ReactNode {
  const list = (items: ReactNode[]): ReactNode =>
    items.length === 0 ? <EmptyState {...empty} /> : <ul className="divide-y">{items}</ul>;
  return (
    <Loaded {...loaded}>
      {(data) => (
        <>
          {list(children(data))}
          {footer?.(data)}
        </>
      )}
    </Loaded>
  );
}
