import { defaultRangeExtractor, useVirtualizer } from '@tanstack/react-virtual';
import { ChevronDown, ChevronRight } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useId, useRef } from 'react';
import { countBySeverity } from '../../../../core/shared/catalogue/severities.js';
import { describePlaceCounts } from '../../../../core/shared/contracts/index.js';
import * as ui from '../../../components/index.js';
import { cx } from '../../../support/classes.js';
import { PlaceStatusBadge } from './place-status.js';
import type { TreeRow } from './rows.js';

const ROW_HEIGHT = 36;
const INDENT = { pixels: 12, maxLevels: 8 };
const ROWS_A_PAGE = 10;

interface TreeProps {
  rows: readonly TreeRow[];
  chosen: TreeRow;
  onChoose: (row: TreeRow) => void;
  onToggle: (row: TreeRow) => void;
}

function RowContent({ row: { place, isOpen } }: { row: TreeRow }): ReactNode {
  const { total } = place;
  const findings = isOpen === false && total ? total.findings : countBySeverity(place.findings);
  const Chevron = isOpen ? ChevronDown : ChevronRight;
  return (
    <>
      <span data-toggles className="grid size-6 shrink-0 place-items-center text-muted">
        {isOpen !== undefined && <Chevron />}
      </span>
      <span className="min-w-0 flex-1 py-0.5">
        <span className="line-clamp-2 break-all font-mono text-xs leading-5">{place.name}</span>
        {total && (
          <span className="block text-muted text-xs">In all: {describePlaceCounts(total.places)}</span>
        )}
      </span>
      <span className="flex flex-wrap items-center justify-end gap-x-2 max-sm:max-w-28">
        <ui.SeverityCounts counts={findings} />
        {place.status && <PlaceStatusBadge status={place.status} />}
      </span>
    </>
  );
}

/** Renders only the rows in view. The focus stays on the tree, which names its chosen row. */
export function Tree({ rows, chosen, onChoose, onToggle }: TreeProps): ReactNode {
  const [id, box] = [useId(), useRef<HTMLDivElement>(null)];
  const at = rows.indexOf(chosen);
  const virtualizer = useVirtualizer({
    count: rows.length,
    getScrollElement: () => box.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 8,
    rangeExtractor: (range) => [...new Set([...defaultRangeExtractor(range), at])].sort((a, b) => a - b),
  });

  const move = (to: number): void => {
    const index = Math.max(0, Math.min(rows.length - 1, to));
    onChoose(rows[index] ?? chosen);
    virtualizer.scrollToIndex(index);
  };
  const toggle = (): void => onToggle(chosen);
  const keys: Record<string, () => void> = {
    ArrowDown: () => move(at + 1),
    ArrowUp: () => move(at - 1),
    PageDown: () => move(at + ROWS_A_PAGE),
    PageUp: () => move(at - ROWS_A_PAGE),
    Home: () => move(0),
    End: () => move(rows.length),
    ArrowRight: () => (chosen.isOpen ? move(at + 1) : toggle()),
    ArrowLeft: () => (chosen.isOpen ? toggle() : move(rows.indexOf(chosen.parent ?? chosen))),
    Enter: toggle,
    ' ': toggle,
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const act = event.altKey || event.ctrlKey || event.metaKey ? undefined : keys[event.key];
    if (act) event.preventDefault();
    act?.();
  };

  return (
    <div
      ref={box}
      role="tree"
      aria-label="Site"
      aria-activedescendant={`${id}-${at}`}
      tabIndex={0}
      onKeyDown={onKeyDown}
      className="max-h-[55dvh] overflow-auto border-t -outline-offset-2 [overflow-anchor:none] lg:max-h-[max(24rem,100dvh-18rem)]"
    >
      <div role="none" className="relative" style={{ height: virtualizer.getTotalSize() }}>
        {virtualizer.getVirtualItems().map(({ index, start }) => {
          const row = rows[index] as TreeRow;
          const { depth, url } = row.place;
          return (
            // biome-ignore lint/a11y/useKeyWithClickEvents lint/a11y/useFocusableInteractive: the tree takes the keys and the focus
            <div
              key={`${index} ${url}`}
              ref={virtualizer.measureElement}
              data-index={index}
              id={`${id}-${index}`}
              role="treeitem"
              aria-level={depth + 1}
              aria-posinset={row.position}
              aria-setsize={row.siblings.count}
              aria-expanded={row.isOpen}
              aria-selected={row === chosen}
              onClick={({ target }) => {
                const isOnChevron = (target as Element).closest('[data-toggles]') !== null;
                if (isOnChevron || row === chosen || row.isOpen === false) onToggle(row);
                onChoose(row);
              }}
              className={cx(
                'absolute inset-x-0.5 flex min-h-9 cursor-pointer items-center gap-1 py-1 pr-3',
                row === chosen ? 'bg-canvas shadow-[inset_3px_0_var(--pp-accent)]' : 'hover:bg-canvas',
              )}
              style={{ top: start, paddingLeft: 6 + Math.min(depth, INDENT.maxLevels) * INDENT.pixels }}
            >
              <RowContent row={row} />
            </div>
          );
        })}
      </div>
    </div>
  );
}
