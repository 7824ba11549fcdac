import { SearchX } from 'lucide-react';
import { type ReactNode, useMemo, useState } from 'react';
import { Card } from '../../components/card.js';
import { SearchBox, Toolbar } from '../../components/filters.js';
import { EmptyState } from '../../components/states.js';
import { type Column, VirtualTable } from '../../components/virtual-table.js';

const MAX_ROWS_WITHOUT_SEARCH = 10;

interface ListCardProps<Item> {
  title: string;
  description?: string;
  items: readonly Item[];
  columns: Column<Item>[];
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

/** A table of any length, with a search once it is long. Without items or `empty`, it is left out. */
export function ListCard<Item>({
  title,
  description,
  items,
  columns,
  textOf,
  empty,
}: ListCardProps<Item>): ReactNode {
  const [search, setSearch] = useState('');
  const matching = useMatching(items, search, textOf);
  if (items.length === 0) return empty && <Card flush>{empty}</Card>;
  return (
    <Card flush>
      <Toolbar>
        <div className="mr-auto">
          <h2 className="font-semibold">{title}</h2>
          {description && <p className="text-muted text-sm">{description}</p>}
        </div>
        {items.length > MAX_ROWS_WITHOUT_SEARCH && (
          <SearchBox label="Search this list" value={search} onChange={setSearch} />
        )}
      </Toolbar>
      {matching.length > 0 ? (
        <VirtualTable label={title} items={matching} columns={columns} />
      ) : (
        <EmptyState icon={SearchX} title="Nothing matches" />
      )}
    </Card>
  );
}

export function Mono({ children }: { children: ReactNode }): ReactNode {
  return <span className="font-mono text-xs">{children}</span>;
}
