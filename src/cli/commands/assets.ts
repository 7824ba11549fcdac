import { API, MOST_PER_PAGE } from '../../core/contracts/api/index.js';
import { type Asset, assetFilterSchema } from '../../core/contracts/asset.js';
import { plural } from '../../core/support/text.js';
import { validate } from '../../core/support/validate.js';
import { loadGlobalSettings } from '../config/layers.js';
import { type Listing, minuteOf, printListing } from '../listing.js';
import { type Flags, itemsOf, numberOf, wordOf } from '../options.js';
import { tell } from '../terminal.js';
import { fileAt } from '../upload.js';
import { withWorkspace } from '../workspace/open.js';

const COLUMNS: Listing<Asset>['columns'] = {
  Name: ({ name }) => name,
  Address: ({ ip }) => ip ?? '',
  Type: ({ type }) => type,
  Risk: ({ risk_level }) => risk_level,
  Open: ({ vulnerabilities }) => String(vulnerabilities),
  Tags: ({ tags }) => tags.join(', '),
  'Scanned (UTC)': ({ last_scanned_at }) => minuteOf(last_scanned_at) ?? 'never',
};

export async function list(_: string[], flags: Flags): Promise<void> {
  const settings = await loadGlobalSettings(flags);
  const { search, tag, owner } = flags;
  const wish = {
    search,
    tag,
    owner,
    risk_level: wordOf(flags.risk),
    unscanned_days: numberOf(flags.unscanned),
  };
  const filter = {
    ...validate(assetFilterSchema, wish, 'option'),
    project: settings.project,
    limit: MOST_PER_PAGE,
  };
  const items: Asset[] = [];
  await withWorkspace(settings, async (api) => {
    for (let page = 1; items.length === (page - 1) * MOST_PER_PAGE; page++)
      items.push(...(await api.call('listAssets', { ...filter, page })).assets);
  });
  const whenEmpty = 'No assets match. Scans and imports add them, and so does "parapet assets add TARGET".';
  await printListing({ items, columns: COLUMNS, whenEmpty }, flags);
}

export async function add([target]: string[], flags: Flags): Promise<void> {
  const settings = await loadGlobalSettings(flags);
  const wish = {
    target,
    name: flags.name,
    owner: flags.owner,
    tags: itemsOf(flags.tag),
    criticality: wordOf(flags.criticality),
    project: settings.project,
  };
  const input = validate(API.createAsset.input, wish, 'option');
  const asset = await withWorkspace(settings, (api) => api.call('createAsset', input));
  await printListing({ items: [asset], columns: COLUMNS }, flags);
}

export async function importFile([path = '']: string[], flags: Flags): Promise<void> {
  const settings = await loadGlobalSettings(flags);
  const input = { project: settings.project, tags: itemsOf(flags.tag) };
  const files = [await fileAt(path)];
  const { added, updated, unchanged, notices } = await withWorkspace(settings, (api) =>
    api.call('importAssets', input, { files }),
  );
  for (const notice of notices) tell(notice);
  tell(`${plural(added, 'asset')} added, ${updated} updated, ${unchanged} unchanged.`);
}
