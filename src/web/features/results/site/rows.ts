import type { SitePlace } from '../../../../core/shared/contracts/index.js';

/** A place as a screen reader needs it, since only the rows in view are in the page. */
export interface TreeRow {
  place: SitePlace;
  parent: TreeRow | undefined;
  /** Among its parent's children, from 1. */
  position: number;
  siblings: { count: number };
  /** Undefined for a place with nothing under it. */
  isOpen: boolean | undefined;
}

/** The places that no closed one hides. */
export function rowsOf(places: readonly SitePlace[], isOpen: (place: SitePlace) => boolean): TreeRow[] {
  const rows: TreeRow[] = [];
  const path: TreeRow[] = [];
  let closedAt = Infinity;
  for (const [index, place] of places.entries()) {
    const { depth } = place;
    if (depth > closedAt) continue;
    const siblings = path[depth]?.siblings ?? { count: 0 };
    const hasChildren = (places[index + 1]?.depth ?? 0) > depth;
    const row = {
      place,
      parent: path[depth - 1],
      position: ++siblings.count,
      siblings,
      isOpen: hasChildren ? isOpen(place) : undefined,
    };
    path.length = depth;
    path.push(row);
    rows.push(row);
    closedAt = row.isOpen ? Infinity : depth;
  }
  return rows;
}
