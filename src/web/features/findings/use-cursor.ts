import { type RefObject, useEffect, useState } from 'react';
import type * as ui from '../../components/index.js';
import { useQueryString, withChanges } from '../../support/query.js';

interface Cursor {
  /** The index of the marked row, or -1. When its finding leaves the list, the next one is marked. */
  index: number;
  /** The finding whose details are open. */
  openId: string | null;
  move: (by: 1 | -1) => void;
  open: (index: number) => void;
  close: () => void;
}

const NO_ROW: { index: number; id?: string } = { index: -1 };

export function useCursor(rows: readonly { id: string }[], table: RefObject<ui.TableHandle | null>): Cursor {
  const [query, change] = useQueryString();
  const [place, setPlace] = useState(NO_ROW);
  // The URL lags by a render, and a key pressed meanwhile must not act on the previous finding.
  const named = query.get('finding');
  const [openId, setOpenId] = useState(named);
  useEffect(() => setOpenId(named), [named]);

  const list = withChanges(query, { finding: null }).toString();
  // Another filter or page starts at the top.
  useEffect(() => {
    setPlace(NO_ROW);
    table.current?.reveal(0);
  }, [list]);

  const markedId = openId ?? place.id;
  const found = markedId ? rows.findIndex(({ id }) => id === markedId) : -1;
  const index = found >= 0 ? found : Math.min(place.index, rows.length - 1);
  const mark = (at: number): void => setPlace({ index: at, id: rows[at]?.id });
  if (found >= 0 && found !== place.index) mark(found);

  const show = (id: string | null): void => {
    setOpenId(id);
    change({ finding: id });
  };
  const open = (at: number): void => {
    const row = rows[at];
    if (!row) return;
    mark(at);
    show(row.id);
  };

  return {
    index,
    openId,
    open,
    move(by) {
      const hasLeft = openId !== null && found < 0;
      const next = Math.max(0, hasLeft && by > 0 ? index : index + by);
      if (next >= rows.length) return;
      if (openId) open(next);
      else mark(next);
      table.current?.reveal(next, !openId);
    },
    close() {
      mark(index);
      show(null);
      if (index >= 0) table.current?.reveal(index, true);
    },
  };
}
