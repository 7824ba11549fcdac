import type { Actor } from '../../access/accounts/actor.js';
import { audit } from '../../access/accounts/audit.js';
import { lockProject } from '../../access/projects/projects.js';
import { isAddress } from '../../platform/net/address.js';
import { inChunks } from '../../platform/store/sql.js';
import type { Store } from '../../platform/store/store.js';
import type { ImportFile } from '../../results/imports/read-file.js';
import { LIMITS } from '../../shared/catalogue/limits.js';
import type { ResponseOf } from '../../shared/contracts/api/index.js';
import { assertRoom } from './edit.js';
import { AssetEditor } from './editor.js';
import { newsIn, withExportedAssets } from './exported-rows.js';
import { onePerAsset } from './file-sites.js';
import { type AssetEntry, readAssetFile } from './read-file.js';
import { syncAssets } from './sync.js';

/** Adds the assets of a file and updates those that are known, in one transaction. An empty cell changes nothing. */
export async function importAssets(
  { db, vault }: Store,
  actor: Actor,
  projectId: string,
  { name, bytes }: ImportFile,
  tags: readonly string[] = [],
): Promise<ResponseOf<'importAssets'>> {
  const { entries, targets, notices } = readAssetFile(await collect(bytes), name);
  await syncAssets(db, projectId);
  const [seen, added, changed] = [new Set<string>(), new Set<string>(), new Set<string>()];

  await db.transaction().execute(async (trx) => {
    await lockProject(trx, projectId);
    const rows = onePerAsset(await withExportedAssets(trx, projectId, entries));
    await inChunks(namesFirst(rows), async (chunk) => {
      const references = chunk.map(({ reference }) => reference);
      const editor = await AssetEditor.open(trx, vault, actor, projectId, references);
      for (const { reference, fields, siblings, assetId } of chunk) {
        const tagged = { ...fields, tags: [...(fields.tags ?? []), ...tags] };
        const exported = editor.matcher.byId(assetId ?? '');
        const known = exported ?? editor.meantBy(reference, fields, siblings);
        const news = known ? newsIn(tagged, known) : tagged;
        if (exported) editor.amend(exported, news);
        seen.add((exported ?? editor.place(reference, news, 'CSV', known)).id);
      }
      for (const { asset_id, field } of await editor.save())
        (field === 'added' ? added : changed).add(asset_id);
    });
    await assertRoom(trx, projectId);
    await audit(trx, actor, 'asset.import', projectId, `${name}: ${added.size} added`);
  });
  const updated = [...changed].filter((id) => !added.has(id)).length;
  return { added: added.size, updated, unchanged: seen.size - added.size - updated, targets, notices };
}

/** Past the size limit, keeps only enough bytes for the reader to refuse the file. */
async function collect(bytes: AsyncIterable<Buffer>): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of bytes) {
    if (size <= LIMITS.targetListBytes) chunks.push(chunk);
    size += chunk.length;
  }
  return Buffer.concat(chunks);
}

/** Sorts rows with names first, so that a row with only an address matches the name that another row gives it. */
function namesFirst(entries: readonly AssetEntry[]): AssetEntry[] {
  return entries.toSorted(
    (a, b) => Number(isAddress(a.reference.host)) - Number(isAddress(b.reference.host)),
  );
}
