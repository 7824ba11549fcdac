import { useVirtualizer } from '@tanstack/react-virtual';
import { type ComponentProps, type ReactNode, type Ref, useImperativeHandle, useRef } from 'react';
import { cx } from '../support/classes.js';

const HEAD_HEIGHT = 36;

export interface Column<Item> {
  name: string;
  /** Replaces the name in the header. */
  head?: ReactNode;
  sorted?: 'ascending' | 'descending';
  /** The column's width, and the screen sizes that hide it. Columns without a width share the rest. */
  className?: string;
  cell: (item: Item, index: number) => ReactNode;
}

export interface TableHandle {
  /** Scrolls to a row, and may put the focus on its link. */
  reveal: (index: number, takesFocus?: boolean) => void;
}

interface VirtualTableProps<Item> {
  label: string;
  items: readonly Item[];
  columns: Column<Item>[];
  /** An estimate. Rows are measured once they show. */
  rowHeight?: number;
  rowProps?: (item: Item, index: number) => ComponentProps<'tr'>;
  ref?: Ref<TableHandle>;
}

function Spacer({ height }: { height: number }): ReactNode {
  // biome-ignore lint/a11y/noAriaHiddenOnFocusable: a row takes no focus
  return height > 0 && <tr aria-hidden="true" style={{ height }} />;
}

/** Renders only the rows in view, in a box that is at most about a screen high. */
export function VirtualTable<Item>({
  label,
  items,
  columns,
  rowHeight = 41,
  rowProps,
  ref,
}: VirtualTableProps<Item>): ReactNode {
  const box = useRef<HTMLDivElement>(null);
  const virtualizer = useVirtualizer({
    count: items.length,
    getScrollElement: () => box.current,
    estimateSize: () => rowHeight,
    overscan: 6,
    paddingStart: HEAD_HEIGHT,
    scrollPaddingStart: HEAD_HEIGHT,
  });
  useImperativeHandle(ref, () => ({
    reveal(index, takesFocus) {
      virtualizer.scrollToIndex(index);
      if (!takesFocus) return;
      requestAnimationFrame(() => {
        const isTyping = document.activeElement?.matches('input, textarea');
        if (!isTyping) box.current?.querySelector<HTMLElement>(`[data-index="${index}"] a`)?.focus();
      });
    },
  }));
  const rows = virtualizer.getVirtualItems();

  return (
    <div
      ref={box}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must be reachable by keyboard
      tabIndex={0}
      className="relative max-h-[max(24rem,100dvh-18rem)] scroll-pt-9 overflow-auto border-t -outline-offset-2 [overflow-anchor:none]"
    >
      <table
        aria-label={label}
        aria-rowcount={items.length + 1}
        className="w-full table-fixed text-left text-sm"
      >
        <thead className="sticky top-0 z-10 bg-canvas shadow-[0_1px_var(--pp-line)]">
          <tr aria-rowindex={1} style={{ height: HEAD_HEIGHT }}>
            {columns.map(({ name, head = name, sorted, className }) => (
              <th
                key={name}
                scope="col"
                aria-sort={sorted}
                className={cx(
                  'whitespace-nowrap px-2 font-medium text-muted text-xs first:pl-4 last:pr-4',
                  className,
                )}
              >
                {head}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          <Spacer height={(rows[0]?.start ?? 0) - HEAD_HEIGHT} />
          {rows.map(({ index }) => {
            const item = items[index] as Item;
            const { className, ...rest } = rowProps?.(item, index) ?? {};
            return (
              <tr
                key={index}
                ref={virtualizer.measureElement}
                data-index={index}
                aria-rowindex={index + 2}
                className={cx('hover:bg-canvas', index > 0 && 'border-t', className)}
                {...rest}
              >
                {columns.map(({ name, cell, className }) => (
                  <td key={name} className={cx('wrap-anywhere px-2 py-2.5 first:pl-4 last:pr-4', className)}>
                    {cell(item, index)}
                  </td>
                ))}
              </tr>
            );
          })}
          <Spacer height={virtualizer.getTotalSize() - (rows.at(-1)?.end ?? 0)} />
        </tbody>
      </table>
    </div>
  );
}
