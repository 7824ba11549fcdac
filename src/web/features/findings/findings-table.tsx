import { ArrowDown, ArrowUp } from 'lucide-react';
import type { MouseEvent, ReactNode, Ref } from 'react';
import { Link } from 'react-router-dom';
import type { FindingRow } from '../../../core/shared/contracts/index.js';
import * as ui from '../../components/index.js';
import { cx } from '../../support/classes.js';
import { withDots } from '../../support/format.js';
import { useQueryString, withChanges } from '../../support/query.js';
import { ChangeBadge, DueDate, StatusBadge } from './badges.js';
import type { Filter, Sort } from './filter.js';
import type { Selection } from './use-selection.js';

/** Builds a list's columns from the common ones. The checkbox column always comes first. */
export type ColumnsOf<Row> = (
  common: Record<'severity' | 'finding' | 'status', ui.Column<Row>>,
) => ui.Column<Row>[];

interface FindingsTableProps<Row> {
  rows: readonly Row[];
  columnsOf: ColumnsOf<Row> | undefined;
  filter: Filter;
  selection: Selection;
  cursor: number;
  showsChange: boolean;
  onOpen: (index: number) => void;
  ref: Ref<ui.TableHandle>;
}

export function FindingsTable<Row extends FindingRow>({
  rows,
  columnsOf,
  filter,
  selection,
  cursor,
  showsChange,
  onOpen,
  ref,
}: FindingsTableProps<Row>): ReactNode {
  const [query, change] = useQueryString();

  function sortable(name: string, sort: Sort): Pick<ui.Column<FindingRow>, 'name' | 'head' | 'sorted'> {
    const isSorted = (filter.sort ?? 'severity') === sort;
    const isAscending = isSorted && filter.order === 'asc';
    const Arrow = isAscending ? ArrowDown : ArrowUp;
    const head = (
      <button
        type="button"
        className="flex h-8 items-center gap-1 hover:text-ink"
        onClick={() => change({ sort, order: isAscending ? 'desc' : null, page: null })}
      >
        {name}
        {isSorted && <Arrow className="size-3" />}
      </button>
    );
    return { name, head, sorted: isSorted ? (isAscending ? 'ascending' : 'descending') : undefined };
  }

  const count = selection.ids.length;
  const ticks: ui.Column<Row> = {
    name: 'Selected',
    className: 'w-10',
    head: (
      <ui.Checkbox
        aria-label="Select all"
        checked={count > 0 && (count === rows.length || 'indeterminate')}
        onCheckedChange={selection.toggleAll}
      />
    ),
    cell: ({ id, title }) => (
      <ui.Checkbox
        aria-label={`Select ${title}`}
        className="*:after:absolute *:after:-inset-3"
        checked={selection.has(id)}
        onCheckedChange={() => selection.toggle(id)}
      />
    ),
  };
  const common: Parameters<ColumnsOf<Row>>[0] = {
    severity: {
      ...sortable('Severity', 'severity'),
      className: 'w-25 max-sm:hidden',
      cell: ({ severity }) => <ui.SeverityBadge severity={severity} />,
    },
    finding: {
      ...sortable('Finding', 'title'),
      cell: (finding) => (
        <>
          <div className="flex items-center gap-2">
            <Link
              to={`?${withChanges(query, { finding: finding.id })}`}
              replace
              className="truncate font-medium outline-none"
            >
              {finding.title}
            </Link>
            {finding.exploit_available && <ui.Badge tone="danger">Exploit known</ui.Badge>}
          </div>
          <p className="truncate font-mono text-muted text-xs">
            {withDots(finding.location, finding.parameter, finding.cve[0])}
          </p>
          <div className="mt-1.5 flex flex-wrap gap-1 sm:hidden">
            <ui.SeverityBadge severity={finding.severity} />
            <StatusBadge {...finding} />
            {showsChange && <ChangeBadge change={finding.change} />}
          </div>
        </>
      ),
    },
    status: {
      ...sortable('Status', 'status'),
      className: 'w-38 max-sm:hidden',
      cell: (finding) => <StatusBadge {...finding} />,
    },
  };
  const columns: ui.Column<Row>[] = columnsOf?.(common) ?? [
    ...Object.values(common),
    showsChange
      ? {
          name: 'Change',
          className: 'w-28 max-lg:hidden',
          cell: (finding) => <ChangeBadge change={finding.change} />,
        }
      : {
          name: 'Due',
          className: 'w-28 max-lg:hidden',
          cell: ({ due_at }) => due_at && <DueDate day={due_at} />,
        },
    {
      name: 'Assignee',
      className: 'w-36 max-xl:hidden',
      cell: ({ assignee }) => <p className="truncate text-muted">{assignee ?? '—'}</p>,
    },
  ];

  const onClick = (event: MouseEvent, index: number): void => {
    const isOnControl = event.target instanceof Element && event.target.closest('button, [data-leaves]');
    const wantsNewTab = event.metaKey || event.ctrlKey || event.shiftKey;
    if (!isOnControl && !wantsNewTab) onOpen(index);
  };
  return (
    <ui.VirtualTable
      ref={ref}
      label="Findings"
      items={rows}
      columns={[ticks, ...columns]}
      rowHeight={57}
      rowProps={({ id }, index) => ({
        'aria-current': index === cursor || undefined,
        onClick: (event) => onClick(event, index),
        className: cx(
          'cursor-pointer -outline-offset-2 outline-accent has-[a:focus-visible]:outline-2 aria-[current]:bg-subtle aria-[current]:shadow-[inset_3px_0_var(--pp-accent)]',
          selection.has(id) && 'bg-accent-soft/50!',
        ),
      })}
    />
  );
}
