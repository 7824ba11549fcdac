import type { Plan } from '../engine/plan.js';
import { readOutsideSetting } from '../outside/settings.js';
import { SOURCE_IDS } from '../outside/source-list.js';
import type { Database } from '../store/sql.js';

/** The base URLs that an admin has set for public sources, as they are today. */
export async function planSources(db: Database): Promise<Plan['sources']> {
  const sources: Plan['sources'] = {};
  for (const id of SOURCE_IDS) {
    const { value } = await readOutsideSetting(db, `${id}_base_url`);
    if (value !== undefined) sources[id] = value;
  }
  return sources;
}
