import type { AssetRow } from '../../platform/store/asset-tables.js';
import type { Store } from '../../platform/store/store.js';
import { loadPlan } from '../../results/scans/lifecycle.js';
import { isRedacted, shownTarget } from '../../shared/redaction/shown-target.js';
import { ParapetError } from '../../shared/support/errors.js';
import { targetOf } from './rows.js';

/** The target for a scan of the asset, with any secret in its URL. Never display it. */
export async function wholeTargetOf(store: Store, asset: AssetRow): Promise<string> {
  const shown = targetOf(asset);
  if (!isRedacted(shown)) return shown;
  if (asset.sealed_target !== null) return store.vault.open(asset.sealed_target);

  // The asset's target came from a scan with --asset.
  const scan = await store.db
    .selectFrom('scans')
    .innerJoin('scan_plans', 'scan_plans.scan_id', 'scans.id')
    .select('id')
    .where((eb) => eb.and({ project_id: asset.project_id, asset: asset.label ?? '', deleted_at: null }))
    .where('targets', '=', JSON.stringify([shown]))
    .orderBy('created_at', 'desc')
    .executeTakeFirst();
  const [target] = scan ? (await loadPlan(store, scan.id)).targets : [];
  if (target !== undefined && shownTarget(target) !== target) return target;
  throw new ParapetError(
    `The secret in the target of "${asset.name}" is not stored. Edit the asset, and enter its URL again.`,
  );
}
