import { type Database, inChunks } from '../../platform/store/sql.js';
import { toCsv } from '../../results/formats/export/csv.js';
import type { Asset, AssetFilter } from '../../shared/contracts/asset.js';
import { describeAssets } from './describe.js';
import { selectAssets } from './list.js';
import { nameOfPort } from './services.js';
import { syncAssets } from './sync.js';

/** An import reads the first nine, and the id. */
const FIELDS = [
  ...(['name', 'target', 'ip', 'type', 'os', 'tags', 'owner', 'criticality', 'location'] as const),
  ...([
    'status',
    'risk_level',
    'vulnerabilities',
    'services',
    'source',
    'last_seen_at',
    'last_scanned_at',
    'id',
  ] as const),
];

type Cell = string | number | null;

export async function assetsAsCsv(db: Database, projectId: string, filter: AssetFilter): Promise<string> {
  await syncAssets(db, projectId);
  const rows: Cell[][] = [FIELDS];
  await inChunks(await selectAssets(db, projectId, filter).execute(), async (chunk) => {
    for (const asset of await describeAssets(db, chunk))
      rows.push(FIELDS.map((field) => cellOf(asset, field)));
  });
  // Without the byte order mark, Excel reads the file in the system's legacy code page.
  return `\ufeff${toCsv(rows)}`;
}

function cellOf(asset: Asset, field: (typeof FIELDS)[number]): Cell {
  if (field === 'tags') return asset.tags.join(', ');
  if (field === 'vulnerabilities' && asset.risk_level === 'unknown') return null;
  if (field === 'services')
    return asset.services.map((port) => `${port.service}:${nameOfPort(port)}`).join(' ');
  return asset[field];
}
