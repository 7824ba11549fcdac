import { Keyboard, SearchX } from 'lucide-react';
import { type ReactNode, useRef, useState } from 'react';
import { flushSync } from 'react-dom';
import { formatNumber, plural } from '../../../core/shared/catalogue/units.js';
import { type FindingRow, OPEN_STATUSES } from '../../../core/shared/contracts/index.js';
import * as ui from '../../components/index.js';
import { useQueryString } from '../../support/query.js';
import { toast } from '../../support/toast.js';
import { ACTIONS, type Action, type Matching, sizeOf } from './actions.js';
import { type Filter, isNarrowed, NO_FILTERS } from './filter.js';
import { FilterBar } from './filter-bar.js';
import type { FindingViewProps } from './finding-view.js';
import { type ColumnsOf, FindingsTable } from './findings-table.js';
import { useCursor } from './use-cursor.js';
import { useMayTriage } from './use-may-triage.js';
import { useSelection } from './use-selection.js';
import { useShortcuts } from './use-shortcuts.js';
import { useTriage } from './use-triage.js';

const ActionBar = ui.onDemand(async () => (await import('./action-bar.js')).ActionBar);
const ShortcutsDialog = ui.onDemand(async () => (await import('./shortcuts-dialog.js')).ShortcutsDialog);
const TriageFailures = ui.onDemand(async () => (await import('./triage-failures.js')).TriageFailures);
const FindingView = ui.onDemand(async () => (await import('./finding-view.js')).FindingView);

export interface FindingsBrowserProps<Row> extends Pick<FindingViewProps, 'layout' | 'scanId' | 'canRetest'> {
  /** The findings that pass the filter. */
  rows: readonly Row[];
  /** When the rows are one page, the query for all pages. */
  matching?: Matching;
  page?: number;
  /** The count over all pages. Undefined while it loads. */
  total: number | undefined;
  filter: Filter;
  showsChange?: boolean;
  moreFilters?: ReactNode;
  columnsOf?: ColumnsOf<Row>;
  noMatchTitle?: string;
  /** Shown while the rows load, or if loading failed. */
  placeholder?: ReactNode;
  /** Shown when there are no findings and no filter is set. */
  empty: ReactNode;
  footer?: ReactNode;
}

/** The filters, table, detail view, keys and triage of any list of findings. */
export function FindingsBrowser<Row extends FindingRow>(props: FindingsBrowserProps<Row>): ReactNode {
  const { rows, total, filter, scanId, showsChange = false, canRetest } = props;
  const { layout, noMatchTitle = 'No finding matches these filters' } = props;
  const [query, change] = useQueryString();
  const table = useRef<ui.TableHandle>(null);
  const search = useRef<HTMLInputElement>(null);
  const [isHelping, setHelping] = useState(false);
  const selection = useSelection(rows, props.matching);
  const cursor = useCursor(rows, props.page ?? 1, table);
  const { openId } = cursor;
  const mayTriage = useMayTriage();
  const marked = rows[cursor.index];
  const triage = useTriage(({ subject, change: { status } }) => {
    if (!openId) selection.clear();
    if (marked && (!Array.isArray(subject) || subject.includes(marked.id)))
      cursor.handled(status && !OPEN_STATUSES.includes(status) ? 'closed' : 'changed');
  });
  // Details that are still loading must not open over a dialog, and take its keys.
  const [hasShownDetails, setShownDetails] = useState(false);

  const isSelecting = selection.ids.length > 0;
  const act = (action: Action): void => {
    if (!mayTriage || (action === 'retest' && !canRetest)) return;
    const one = openId ?? (isSelecting ? undefined : marked?.id);
    if (!one && !isSelecting && cursor.isLost)
      toast({
        title: 'Nothing Was Changed',
        text: 'The marked finding has left the list. Press j for the next.',
      });
    triage.act(action, one ? [one] : selection.subject);
  };
  // The box must have the focus before the next letter comes, or that letter would triage.
  const startSearch = (): void => {
    flushSync(() => {
      selection.clear();
      if (openId) cursor.close();
    });
    search.current?.focus();
  };
  const listKeys = {
    ArrowDown: () => cursor.move(1),
    ArrowUp: () => cursor.move(-1),
    Enter: () => cursor.open(cursor.index),
    Escape: selection.clear,
    x: () => marked && selection.toggle(marked.id),
    ' ': marked && (() => selection.toggle(marked.id)),
  };
  const keys = {
    ...(openId ? { Escape: cursor.close } : listKeys),
    ...Object.fromEntries(
      Object.entries(ACTIONS).map(([action, { key }]) => [key, () => act(action as Action)]),
    ),
    j: () => cursor.move(1),
    k: () => cursor.move(-1),
    '/': startSearch,
    '?': () => setHelping(true),
  };
  // A dialog has the keys from the moment it is asked for, though its script may still be loading.
  const closeDialog = isHelping ? () => setHelping(false) : triage.dialog ? triage.closeDialog : undefined;
  useShortcuts(closeDialog ? { Escape: closeDialog } : keys, openId && hasShownDetails ? 1 : 0);

  const noMatch = (
    <ui.EmptyState icon={SearchX} title={noMatchTitle}>
      <ui.Button onClick={() => change(NO_FILTERS)}>Clear filters</ui.Button>
    </ui.EmptyState>
  );
  const nothing = props.placeholder ?? (isNarrowed(query) ? noMatch : props.empty);
  return (
    <ui.Card flush>
      <ui.Toolbar>
        {isSelecting ? (
          <>
            <span className="mr-2 font-medium text-sm tabular-nums">
              {formatNumber(sizeOf(selection.subject))} selected
            </span>
            <ActionBar canRetest={canRetest} isListed={Array.isArray(selection.subject)} onAction={act} />
            {selection.widen && (
              <ui.Button variant="ghost" className="text-accent!" onClick={selection.widen}>
                Select all {formatNumber(total ?? 0)} that match
              </ui.Button>
            )}
            <ui.Button variant="ghost" onClick={selection.clear}>
              Select none
            </ui.Button>
          </>
        ) : (
          <>
            <FilterBar filter={filter} showsChange={showsChange} searchRef={search} />
            {props.moreFilters}
          </>
        )}
        <span role="status" className="ml-auto whitespace-nowrap text-muted text-sm tabular-nums">
          {total !== undefined && plural(total, 'finding')}
        </span>
        <ui.IconButton
          label="Keyboard shortcuts"
          icon={Keyboard}
          className="max-md:hidden"
          onClick={() => setHelping(true)}
        />
      </ui.Toolbar>
      {triage.failures.length > 0 && <TriageFailures {...triage} rows={rows} />}
      {rows.length === 0 ? (
        <div className="border-t">{nothing}</div>
      ) : (
        <FindingsTable
          ref={table}
          rows={rows}
          columnsOf={props.columnsOf}
          filter={filter}
          selection={selection}
          cursor={cursor.index}
          showsChange={showsChange}
          onOpen={cursor.open}
        />
      )}
      {props.footer}
      {openId && (hasShownDetails || !closeDialog) && (
        <FindingView
          layout={layout}
          id={openId}
          scanId={scanId}
          title={rows.find(({ id }) => id === openId)?.title}
          canRetest={canRetest}
          onAction={act}
          onMove={cursor.move}
          onShown={() => setShownDetails(true)}
          onClose={cursor.close}
        />
      )}
      {triage.dialog}
      {isHelping && <ShortcutsDialog onClose={() => setHelping(false)} />}
    </ui.Card>
  );
}
