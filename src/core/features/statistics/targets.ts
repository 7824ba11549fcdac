import type { Page, Paging } from '../../platform/store/paging.js';
import type { Database } from '../../platform/store/sql.js';
import type { KnownTarget } from '../../shared/contracts/api/index.js';
import { listAssets } from '../assets/list.js';

/** The inventory, as the scanner shows it. */
export async function listTargets(
  db: Database,
  projectId: string,
  { search, page, limit }: Paging & { search?: string },
): Promise<Page<KnownTarget>> {
  const { items, total } = await listAssets(db, projectId, { search, page, limit, sort: 'name' });
  const targets = items.map(
    ({ id, name, host, target, ip, os, type, services, vulnerabilities, risk_level, last_seen_at }) => ({
      asset_id: id,
      name,
      hostname: host,
      target,
      ip,
      os,
      type,
      services,
      known_vulnerabilities: vulnerabilities,
      is_tested: risk_level !== 'unknown',
      last_seen_at,
    }),
  );
  return { items: targets, total, page, limit };
}
