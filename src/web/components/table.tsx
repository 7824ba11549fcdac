import { ChevronLeft, ChevronRight } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';
import { formatNumber } from '../../core/shared/catalogue/units.js';
import { cx } from '../support/classes.js';
import { useQueryString } from '../support/query.js';
import { IconButton } from './button.js';

const HEADER = 'h-9 whitespace-nowrap px-4 font-medium text-muted text-xs';

interface TableProps {
  label: string;
  /** Each column's name, alone or with the classes of its header. */
  columns: (string | [name: string, className: string] | false)[];
  className?: string;
  children: ReactNode;
}

/** Scrolls sideways where it does not fit. */
export function Table({ label, columns, className, children }: TableProps): ReactNode {
  const headers = columns.filter((column) => column !== false).map((column) => [column].flat());
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must be reachable by keyboard
    <div tabIndex={0} className="relative overflow-x-auto -outline-offset-2">
      <table aria-label={label} className={cx('w-full text-left text-sm', className)}>
        <thead className="bg-canvas">
          <tr>
            {headers.map(([name, classes]) => (
              <th key={name} scope="col" className={cx(HEADER, classes)}>
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>{children}</tbody>
      </table>
    </div>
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
  /** By default, the page is kept in the URL. */
  onPage?: (page: number) => void;
}

export function Pager({ page, limit, total, onPage }: PagerProps): ReactNode {
  const [, change] = useQueryString();
  const go = onPage ?? ((to: number) => change({ page: String(to) }));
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
        onClick={() => go(page - 1)}
      />
      <IconButton
        label="Next page"
        icon={ChevronRight}
        disabled={page * limit >= total}
        onClick={() => go(page + 1)}
      />
    </nav>
  );
}
