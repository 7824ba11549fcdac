import type { Database } from '../../platform/store/sql.js';
import { plural } from '../../shared/catalogue/units.js';
import type { Download } from '../../shared/contracts/api/index.js';
import { isActive, type Scan } from '../../shared/contracts/scan.js';
import { NotFoundError } from '../../shared/support/errors.js';
import { printableJson } from '../../shared/support/text.js';
import { VERSION } from '../../shared/support/version.js';
import { slugOf } from '../formats/export/common/file-name.js';
import { getScan } from '../scans/queries.js';
import { OMISSIONS, type Omission, type Tally } from '../traffic/entry.js';
import { entriesOf, tallyOf } from '../traffic/stored.js';
import { harEntryOf } from './har-entry.js';
import { HAR_START } from './har-start.js';

const NOT_HTTP = 'Port scans, TLS handshakes, DNS, WebSocket messages and public sources are not listed.';

/** A scan's HTTP requests and responses, as far as they go, in HAR 1.2. */
export async function harOfScan(db: Database, scanId: string): Promise<Download> {
  const scan = await getScan(db, scanId);
  const tally = await tallyOf(db, scanId);
  if (scan.kind === 'import') throw new NotFoundError(`${scanId} is an import, which sent no requests.`);
  if (tally.size === 0 && scan.requests > 0)
    throw new NotFoundError(`Scan ${scanId} ran before Parapet kept a record of its requests. Scan again.`);
  return {
    name: `requests-${slugOf(scan.targets[0] ?? '') || 'scan'}-${scanId}.har`,
    mediaType: 'application/json',
    content: render(db, scan, tally),
  };
}

async function* render(db: Database, scan: Scan, tally: Tally): AsyncGenerator<string> {
  const omitted = (Object.keys(OMISSIONS) as Omission[]).flatMap((code) => {
    const count = tally.get(code);
    return count ? [{ code, count, reason: OMISSIONS[code] }] : [];
  });
  const comment = [
    `Scan ${scan.id} ${isActive(scan.status) ? 'is still running, and ' : ''}lists ${plural(tally.get('listed') ?? 0, 'HTTP request')}, with secrets redacted.`,
    ...omitted.map(({ count, reason }) => `${plural(count, 'request')}: ${reason}.`),
    NOT_HTTP,
  ].join('\n');
  yield `${HAR_START},"version":${printableJson(VERSION)}},\n"comment":${printableJson(comment)},\n`;
  yield `"_omitted":${printableJson(omitted)},\n"entries":[`;

  // A running scan's later entries are not in the counts above.
  let [left, separator] = [tally.get('listed') ?? 0, '\n'];
  for await (const entries of entriesOf(db, scan.id)) {
    if (left <= 0) break;
    const lines = entries.sort((a, b) => a.at - b.at).map((entry) => printableJson(harEntryOf(entry)));
    yield separator + lines.join(',\n');
    [left, separator] = [left - entries.length, ',\n'];
  }
  yield '\n]}}\n';
}
