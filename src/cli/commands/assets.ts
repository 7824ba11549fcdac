import { API } from '../../core/shared/contracts/api/index.js';
import { type Asset, assetFilterSchema } from '../../core/shared/contracts/asset.js';
import { plural } from '../../core/shared/support/text.js';
import { validate } from '../../core/shared/support/validate.js';
import { type Listing, minuteOrNever, printListing } from '../output/listing.js';
import { type Flags, itemsOf, numberOf, wordOf } from '../support/options.js';
import { tell } from '../support/terminal.js';
import { fileAt } from '../support/upload.js';
import { callInProject, inWorkspace } from '../workspace/open.js';
import { everyPage } from '../workspace/workspace.js';

const COLUMNS: Listing<Asset>['columns'] = {
  Name: ({ name }) => name,
  Address: ({ ip }) => ip ?? '',
  Type: ({ type }) => type,
  Risk: ({ risk_level }) => risk_level,
  Open: ({ vulnerabilities, risk_level }) => (risk_level === 'unknown' ? '-' : String(vulnerabilities)),
  Tags: ({ tags }) => tags.join(', '),
  'Scanned (UTC)': ({ last_scanned_at }) => minuteOrNever(last_scanned_at),
};

export async function list(_: string[], flags: Flags): Promise<void> {
  const { search, tag, owner } = flags;
  const wish = {
    search,
    tag,
    owner,
    risk_level: wordOf(flags.risk),
    unscanned_days: numberOf(flags.unscanned),
  };
  const filter = validate(assetFilterSchema, wish, 'option');
  const items = await inWorkspace(flags, (api, project) =>
    everyPage(async (paging) => (await api.call('listAssets', { project, ...filter, ...paging })).assets),
  );
  const whenEmpty = 'No assets match. Scans and imports add them, and so does "parapet assets add TARGET".';
  await printListing(flags, { items, columns: COLUMNS, whenEmpty });
}

export async function add([target]: string[], flags: Flags): Promise<void> {
  const wish = {
    target,
    name: flags.name,
    owner: flags.owner,
    tags: itemsOf(flags.tag),
    criticality: wordOf(flags.criticality),
  };
  const input = validate(API.createAsset.input, wish, 'option');
  const asset = await callInProject(flags, 'createAsset', input);
  await printListing(flags, { items: [asset], columns: COLUMNS });
}

export async function importFile([path = '']: string[], flags: Flags): Promise<void> {
  const files = [await fileAt(path)];
  const { added, updated, unchanged, notices } = await inWorkspace(flags, (api, project) =>
    api.call('importAssets', { project, tags: itemsOf(flags.tag) }, { files }),
  );
  for (const notice of notices) tell(notice);
  tell(`${plural(added, 'asset')} added, ${updated} updated, ${unchanged} unchanged.`);
}
