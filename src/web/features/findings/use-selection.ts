import { useMemo, useState } from 'react';

export interface Selection {
  /** Only of the rows that are listed, so that a filter never hides what an action would change. */
  ids: string[];
  has: (id: string) => boolean;
  toggle: (id: string) => void;
  toggleAll: () => void;
  clear: () => void;
}

export function useSelection(rows: readonly { id: string }[]): Selection {
  const [marked, setMarked] = useState<ReadonlySet<string>>(new Set());
  const ids = useMemo(() => rows.map(({ id }) => id).filter((id) => marked.has(id)), [rows, marked]);
  return {
    ids,
    has: (id) => marked.has(id),
    toggle: (id) => setMarked(new Set(marked.has(id) ? ids.filter((other) => other !== id) : [...ids, id])),
    toggleAll: () => setMarked(new Set(ids.length > 0 ? [] : rows.map(({ id }) => id))),
    clear: () => setMarked(new Set()),
  };
}
