import { SearchX } from 'lucide-react';
import { type ReactNode, useMemo, useState } from 'react';
import * as ui from '../../components/index.js';

const MAX_ROWS_WITHOUT_SEARCH = 10;

interface MatchesCardProps<Item> {
  title: string;
  description?: string;
  items: readonly Item[];
  columns: ui.Column<Item>[];
  rowHeight?: number;
  children?: ReactNode;
}

interface ListCardProps<Item> extends MatchesCardProps<Item> {
  /** The text of an item that a search matches. */
  textOf: (item: Item) => string;
  empty?: ReactNode;
}

export function useMatching<Item>(
  items: readonly Item[],
  search: string,
  textOf: (item: Item) => string,
): readonly Item[] {
  return useMemo(
    () =>
      search ? items.filter((item) => textOf(item).toLowerCase().includes(search.toLowerCase())) : items,
    [items, search, textOf],
  );
}

/** The heading, tools and table of a list whose search the caller holds. */
export function MatchesCard<Item>({
  title,
  description,
  children,
  ...table
}: MatchesCardProps<Item>): ReactNode {
  return (
    <ui.Card flush>
      <ui.Toolbar>
        <div className="mr-auto">
          <h2 className="font-semibold">{title}</h2>
          {description && <p className="text-muted text-sm">{description}</p>}
        </div>
        {children}
      </ui.Toolbar>
      {table.items.length > 0 ? (
        <ui.VirtualTable label={title} {...table} />
      ) : (
        <ui.EmptyState icon={SearchX} title="Nothing matches" />
      )}
    </ui.Card>
  );
}

/** A table of any length, with a search once it is long. Without items or `empty`, it is left out. */
export function ListCard<Item>({ items, textOf, empty, ...card }: ListCardProps<Item>): ReactNode {
  const [search, setSearch] = useState('');
  const matching = useMatching(items, search, textOf);
  if (items.length === 0) return empty && <ui.Card flush>{empty}</ui.Card>;
  return (
    <MatchesCard {...card} items={matching}>
      {items.length > MAX_ROWS_WITHOUT_SEARCH && (
        <ui.SearchBox label="Search this list" value={search} onChange={setSearch} />
      )}
    </MatchesCard>
  );
}

export function Mono({ children }: { children: ReactNode }): ReactNode {
  return <span className="font-mono text-xs">{children}</span>;
}
