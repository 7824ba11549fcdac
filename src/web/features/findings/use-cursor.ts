import { type RefObject, useEffect, useState } from 'react';
import type * as ui from '../../components/index.js';
import { useQueryString, withChanges } from '../../support/query.js';

type Rows = readonly { id: string }[];

/** What the user has just done to the marked finding. */
type Handling = 'changed' | 'closed';

interface Cursor {
  /** The index of the marked row, or -1. */
  index: number;
  /** The finding whose details are open. */
  openId: string | null;
  /** The marked finding has left the list through no doing of the user's. No other takes its place unasked. */
  isLost: boolean;
  move: (by: 1 | -1) => void;
  open: (index: number) => void;
  close: () => void;
  /** The mark goes on to the next row if the finding was closed, or once it leaves the list. */
  handled: (handling: Handling) => void;
}

interface Place {
  /** Names the filter and the page. */
  list: string;
  id?: string;
  /** The rows as they were when the finding last had its place among them. */
  rows: Rows;
  handling?: Handling;
}

/** The index of the row that follows the place's finding, which may have moved or left. It may be past the end. */
function indexAfter({ id, rows: before }: Place, rows: Rows): number {
  const indexes = new Map(rows.map((row, index) => [row.id, index]));
  const at = before.findIndex((row) => row.id === id);
  if (at < 0) return 0;
  const isListed = (row: Rows[number]): boolean => indexes.has(row.id);
  const next = before.slice(at + 1).find(isListed);
  const last = before.slice(0, at + 1).findLast(isListed);
  return indexes.get(next?.id ?? '') ?? (indexes.get(last?.id ?? '') ?? -1) + 1;
}

/** The mark is on a finding, not on a position, so a list that is read again cannot move it to another. */
export function useCursor(rows: Rows, page: number, table: RefObject<ui.TableHandle | null>): Cursor {
  const [query, change] = useQueryString();
  // The URL lags by a render, and a key pressed meanwhile must not act on the previous finding.
  const named = query.get('finding');
  const [openId, setOpenId] = useState(named);
  useEffect(() => {
    if (named === new URLSearchParams(location.search).get('finding')) setOpenId(named);
  }, [named]);

  const list = withChanges(query, { finding: null, page: String(page) }).toString();
  const [place, setPlace] = useState<Place>({ list, rows });
  const mark = (at: number): void => setPlace({ list, rows, id: rows[at]?.id });
  const index = rows.findIndex(({ id }) => id === (openId ?? place.id));
  const isPassed = place.handling === 'closed' || index < 0;

  // Another filter or page starts at the top.
  if (place.list !== list) mark(-1);
  else if (openId && index >= 0 && openId !== place.id) mark(index);
  else if (!openId && place.handling && isPassed && rows.length > 0)
    mark(Math.min(indexAfter(place, rows), rows.length - 1));
  else if (!isPassed && place.rows !== rows) setPlace({ ...place, rows });

  useEffect(() => table.current?.reveal(0), [list]);
  useEffect(() => {
    if (index >= 0) table.current?.reveal(index, !openId);
  }, [place.id, openId]);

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
    isLost: place.id !== undefined && index < 0 && !place.handling,
    open,
    move(by) {
      const after = isPassed ? indexAfter(place, rows) : index + 1;
      const isInPlace = index >= 0 && index === after - 1;
      const next = by > 0 ? after : Math.max(0, after - (isInPlace ? 2 : 1));
      if (next >= rows.length) return;
      if (openId) open(next);
      else mark(next);
    },
    close: () => show(null),
    handled: (handling) =>
      setPlace({ ...place, handling: place.handling === 'closed' ? 'closed' : handling }),
  };
}
