import { type RefObject, useEffect, useState } from 'react';
import type { TableHandle } from '../../components/virtual-table.js';
import { useQueryString, withChanges } from '../../support/query.js';

interface Cursor {
  /** Of the marked row, or -1. When its finding leaves the list, the next one is marked. */
  index: number;
  /** The finding in the drawer. */
  openId: string | null;
  move: (by: 1 | -1) => void;
  open: (index: number) => void;
  close: () => void;
}

export function useCursor(rows: readonly { id: string }[], table: RefObject<TableHandle | null>): Cursor {
  const [query, change] = useQueryString();
  const [place, setPlace] = useState(-1);
  // The address lags by a render, and a key that is pressed meanwhile must not reach the finding before.
  const named = query.get('finding');
  const [openId, setOpenId] = useState(named);
  useEffect(() => setOpenId(named), [named]);

  const list = withChanges(query, { finding: null }).toString();
  // Another filter or page starts at the top.
  useEffect(() => {
    setPlace(-1);
    table.current?.reveal(0);
  }, [list]);

  const shown = openId ? rows.findIndex(({ id }) => id === openId) : -1;
  const index = shown >= 0 ? shown : Math.min(place, rows.length - 1);
  const show = (id: string | null): void => {
    setOpenId(id);
    change({ finding: id });
  };
  const open = (at: number): void => {
    const row = rows[at];
    if (!row) return;
    setPlace(at);
    show(row.id);
  };

  return {
    index,
    openId,
    open,
    move(by) {
      const hasLeft = openId !== null && shown < 0;
      const next = Math.max(0, hasLeft && by > 0 ? index : index + by);
      if (next >= rows.length) return;
      if (openId) open(next);
      else setPlace(next);
      table.current?.reveal(next, !openId);
    },
    close() {
      setPlace(index);
      show(null);
      if (index >= 0) table.current?.reveal(index, true);
    },
  };
}
