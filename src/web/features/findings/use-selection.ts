import { useState } from 'react';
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
  const isSameFilter = JSON.stringify(marks.matching?.filter) === JSON.stringify(matching?.filter);
  // Rows come and go as others work. It never grows by that: the server refuses more than the user saw.
  const chosen = isSameFilter ? marks.matching : undefined;
  const widened = chosen && { ...chosen, at_most: Math.min(chosen.at_most, matching?.at_most ?? 0) };
  const has = (id: string): boolean => widened !== undefined || marks.ids.has(id);
  const ids = rows.map(({ id }) => id).filter(has);
  const mark = (marked: string[]): void => setMarks({ ids: new Set(marked) });
  const hasAllRows = ids.length > 0 && ids.length === rows.length;
  const canWiden = hasAllRows && !widened && matching && matching.at_most > ids.length;
  return {
    ids,
    subject: widened ?? ids,
    has,
    toggle: (id) => mark(has(id) ? ids.filter((other) => other !== id) : [...ids, id]),
    toggleAll: () => mark(ids.length > 0 ? [] : rows.map(({ id }) => id)),
    widen: canWiden ? () => setMarks({ ...marks, matching }) : undefined,
    clear: () => mark([]),
  };
}
