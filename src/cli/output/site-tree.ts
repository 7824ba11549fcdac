import { describePlaceCounts, PLACE_STATUSES } from '../../core/shared/catalogue/place-statuses.js';
import type { SitePlace } from '../../core/shared/contracts/site-tree.js';
import { listSome, printable, truncate } from '../../core/shared/support/text.js';

const STATUS_WIDTH = Math.max(...Object.values(PLACE_STATUSES).map(({ label }) => label.length)) + 2;
const MIN_TEXT_WIDTH = 20;

/** What was left out at a place, and why. */
export function reasonsAt({ withheld, untested }: SitePlace): string[] {
  return [
    ...new Set(withheld.map(({ method, reason }) => `${method} withheld: ${reason}`)),
    ...untested.map(({ inputs, reason }) =>
      inputs.length > 0 ? `${listSome(inputs, 3)}: ${reason}` : reason,
    ),
  ];
}

/** A line for each place, with its status first, and under it its findings and what was left out. */
export function drawSiteTree(places: readonly SitePlace[], width: number): string {
  const lines: string[] = [];
  const hasNext = whichHaveNext(places);
  const stems: string[] = [];
  for (const [index, place] of places.entries()) {
    const { depth, status, name, probed, findings, total } = place;
    stems.length = Math.max(0, depth - 1);
    const branch = depth === 0 ? '' : stems.join('') + (hasNext[index] ? '├ ' : '└ ');
    if (depth > 0) stems.push(hasNext[index] ? '│ ' : '  ');
    const isOpen = (places[index + 1]?.depth ?? 0) > depth;
    const add = (label: string, lead: string, text: string): void => {
      const room = Math.max(MIN_TEXT_WIDTH, width - STATUS_WIDTH - lead.length);
      lines.push(label.padEnd(STATUS_WIDTH) + lead + truncate(printable(text), room));
    };

    const aside = total && !isOpen ? describePlaceCounts(total.places) : listSome(probed, 4);
    add(status ? PLACE_STATUSES[status].label : '', branch, aside ? `${name}  (${aside})` : name);
    const notes = [
      ...findings.map(
        ({ severity, title, parameter }) => `[${severity}] ${title}${parameter ? ` (${parameter})` : ''}`,
      ),
      ...reasonsAt(place),
    ];
    for (const note of notes) add('', `${stems.join('')}${isOpen ? '│' : ' '}   `, note);
  }
  return `${lines.join('\n')}\n`;
}

/** For each place, whether its parent has another after it. */
function whichHaveNext(places: readonly SitePlace[]): boolean[] {
  const seen: boolean[] = [];
  return places
    .toReversed()
    .map(({ depth }) => {
      const hasNext = seen[depth] ?? false;
      seen.length = depth;
      seen[depth] = true;
      return hasNext;
    })
    .reverse();
}
