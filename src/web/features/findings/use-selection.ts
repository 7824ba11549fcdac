import { useMemo, useState } from 'react';
import type { Matching, TriageTarget } from './actions.js';

export interface Selection {
  /** The selected ids, of listed rows only, so that a filter never hides what an action would change. */
  ids: string[];
  /** The ids, unless the selection was widened. */
  subject: TriageTarget;
  has: (id: string) => boolean;
  toggle: (id: string) => void;
  toggleAll: () => void;
  /** Undefined unless every listed row is selected, and other pages have more. */
  widen: (() => void) | undefined;
  clear: () => void;
}

interface SelectionState {
  ids: ReadonlySet<string>;
  /** The query as it was when the user selected all matches. */
  matching?: Matching;
}

export function useSelection(rows: readonly { id: string }[], matching?: Matching): Selection {
  const [marks, setMarks] = useState<SelectionState>({ ids: new Set() });
  const ids = useMemo(() => rows.map(({ id }) => id).filter((id) => marks.ids.has(id)), [rows, marks]);
  const mark = (marked: string[]): void => setMarks({ ids: new Set(marked) });
  const hasAllRows = ids.length > 0 && ids.length === rows.length;
  const isSameFilter = JSON.stringify(marks.matching?.filter) === JSON.stringify(matching?.filter);
  const widened = hasAllRows && isSameFilter ? marks.matching : undefined;
  const canWiden = hasAllRows && !widened && matching && matching.at_most > ids.length;
  return {
    ids,
    subject: widened ?? ids,
    has: (id) => marks.ids.has(id),
    toggle: (id) => mark(marks.ids.has(id) ? ids.filter((other) => other !== id) : [...ids, id]),
    toggleAll: () => mark(ids.length > 0 ? [] : rows.map(({ id }) => id)),
    widen: canWiden ? () => setMarks({ ...marks, matching }) : undefined,
    clear: () => mark([]),
  };
}
