import { formatNumber } from './units.js';

/** How far a scan got with a place of a site. */
export const PLACE_STATUSES = {
  tested: { label: 'Tested', meaning: 'Its inputs were probed, and nothing here was left out.' },
  partly_tested: { label: 'Partly tested', meaning: 'Some of its inputs, checks or requests were left out.' },
  read: { label: 'Only read', meaning: 'It was fetched, and none of its inputs was probed.' },
  withheld: {
    label: 'Withheld',
    meaning: 'A request to it may change data and was not sent. Nothing here was probed.',
  },
  not_reached: { label: 'Not reached', meaning: 'It was not requested, or the application did not give it.' },
} as const;
export type PlaceStatus = keyof typeof PLACE_STATUSES;

export const PLACE_STATUS_IDS = Object.keys(PLACE_STATUSES) as [PlaceStatus, ...PlaceStatus[]];

/** As in "3 tested, 1 withheld". */
export function describePlaceCounts(counts: Partial<Record<PlaceStatus, number>>): string {
  return PLACE_STATUS_IDS.flatMap((status) => {
    const count = counts[status];
    return count ? `${formatNumber(count)} ${PLACE_STATUSES[status].label.toLowerCase()}` : [];
  }).join(', ');
}

/** The places of a tree that match, with those above them. The tree is a list in which each follows its parent. */
export function withAncestors<Place extends { depth: number }>(
  places: readonly Place[],
  matches: (place: Place) => boolean,
): Place[] {
  let neededAbove = 0;
  return places
    .toReversed()
    .filter((place) => {
      const isKept = place.depth < neededAbove || matches(place);
      if (isKept) neededAbove = place.depth;
      return isKept;
    })
    .reverse();
}
