import { SOURCE_IDS } from '../../platform/external/source-list.js';
import { readExternalSetting } from '../../platform/settings/external-settings.js';
import type { Database } from '../../platform/store/sql.js';
import type { Plan } from '../../scanner/engine/plan.js';

/** The base URLs that an admin has set for public sources, as they are today. */
export async function planSources(db: Database): Promise<Plan['sources']> {
  const sources: Plan['sources'] = {};
  for (const id of SOURCE_IDS) {
    const { value } = await readExternalSetting(db, `${id}_base_url`);
    if (value !== undefined) sources[id] = value;
  }
  return sources;
}
