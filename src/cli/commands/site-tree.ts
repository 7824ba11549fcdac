import {
  describePlaceCounts,
  PLACE_STATUS_IDS,
  PLACE_STATUSES,
  withAncestors,
} from '../../core/shared/catalogue/place-statuses.js';
import type { SitePlace } from '../../core/shared/contracts/site-tree.js';
import { ParapetError, UsageError } from '../../core/shared/support/errors.js';
import { printListing } from '../output/listing.js';
import { drawSiteTree, reasonsAt } from '../output/site-tree.js';
import { type Flags, itemsOf, textOf, textsOf } from '../support/options.js';
import { isTerminal, print, tell, widthOf } from '../support/terminal.js';
import { NO_SCANS, namedOrLatest } from '../workspace/choose.js';
import { inWorkspace } from '../workspace/open.js';

const COLUMNS = {
  URL: ({ url }: SitePlace) => url,
  Status: ({ status }: SitePlace) => (status ? PLACE_STATUSES[status].label : ''),
  Responses: ({ responses }: SitePlace) => responses.join(', '),
  Probed: ({ probed }: SitePlace) => probed.join(', '),
  'Left out': (place: SitePlace) => reasonsAt(place).join('; '),
  Findings: ({ findings }: SitePlace) => findings.map(({ title }) => title).join('; '),
};

export async function tree([given]: string[], flags: Flags): Promise<void> {
  const statuses = itemsOf(textsOf(flags.status))?.map((name) => name.toLowerCase().replace(/[- ]/g, '_'));
  if (statuses?.some((name) => !Object.hasOwn(PLACE_STATUSES, name)))
    throw new UsageError(`Invalid --status: expected some of ${PLACE_STATUS_IDS.join(', ')}`);
  const levels = Number(textOf(flags.levels) ?? Infinity);
  if (!(levels >= 0)) throw new UsageError('Invalid --levels: expected a number');
  const search = textOf(flags.search)?.toLowerCase() ?? '';

  const { id, counts, places } = await inWorkspace(flags, async (api, project) => {
    const scan = await namedOrLatest(api, given, flags, project, { kind: ['scan'] });
    if (!scan) throw new ParapetError(NO_SCANS);
    return { id: scan.id, ...(await api.call('getSiteTree', { id: scan.id })) };
  });
  const items = withAncestors(
    places,
    ({ status, url }) => (statuses?.includes(status ?? '') ?? true) && url.toLowerCase().includes(search),
  ).filter(({ depth }) => depth <= levels);

  const whenEmpty = places.length > 0 ? 'No place matches.' : `Scan ${id} met no web site.`;
  if (items.length === 0 || (flags.format ?? 'table') !== 'table')
    return printListing(flags, { items, columns: COLUMNS, whenEmpty });
  await print(drawSiteTree(items, isTerminal(process.stdout) ? widthOf(process.stdout) : Infinity));
  tell(`Scan ${id}: ${describePlaceCounts(counts)}.`);
}
