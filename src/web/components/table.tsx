import { ChevronLeft, ChevronRight } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';
import { formatNumber } from '../../core/shared/catalogue/units.js';
import { cx } from '../support/classes.js';
import { IconButton } from './button.js';

/** Scrolls sideways where it does not fit. */
export function Table({ label, className, ...rest }: ComponentProps<'table'> & { label: string }): ReactNode {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must be reachable by keyboard
    <div tabIndex={0} className="relative overflow-x-auto -outline-offset-2">
      <table aria-label={label} className={cx('w-full text-left text-sm', className)} {...rest} />
    </div>
  );
}

export function Head({ children }: { children: ReactNode }): ReactNode {
  return (
    <thead className="bg-canvas">
      <tr>{children}</tr>
    </thead>
  );
}

export function Th({ className, ...rest }: ComponentProps<'th'>): ReactNode {
  return (
    <th
      scope="col"
      className={cx('h-9 whitespace-nowrap px-4 font-medium text-muted text-xs', className)}
      {...rest}
    />
  );
}

export function Row({ className, ...rest }: ComponentProps<'tr'>): ReactNode {
  return <tr className={cx('border-t hover:bg-canvas', className)} {...rest} />;
}

export function Td({ className, ...rest }: ComponentProps<'td'>): ReactNode {
  return <td className={cx('px-4 py-2.5', className)} {...rest} />;
}

interface PagerProps {
  page: number;
  limit: number;
  total: number;
  onPage: (page: number) => void;
}

export function Pager({ page, limit, total, onPage }: PagerProps): ReactNode {
  if (page === 1 && total <= limit) return null;
  const [first, last] = [(page - 1) * limit + 1, page * limit].map((row) =>
    formatNumber(Math.min(row, total)),
  );
  return (
    <nav aria-label="Pages" className="flex items-center gap-1 border-t px-4 py-2 text-muted text-sm">
      <span className="mr-auto tabular-nums">
        {first}–{last} of {formatNumber(total)}
      </span>
      <IconButton
        label="Previous page"
        icon={ChevronLeft}
        disabled={page <= 1}
        onClick={() => onPage(page - 1)}
      />
      <IconButton
        label="Next page"
        icon={ChevronRight}
        disabled={page * limit >= total}
        onClick={() => onPage(page + 1)}
      />
    </nav>
  );
}
