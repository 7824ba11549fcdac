import * as z from 'zod';
import { saveSetting, storedValues } from '../../platform/settings/settings.js';
import type { Database } from '../../platform/store/sql.js';
import { type PracticeSite, startPracticeSite } from './site.js';

const SETTING = 'demo_origins';

/** Reuses the last demo's ports where they are free, so that its findings match and are not added twice. */
export async function startDemoSite(db: Database): Promise<PracticeSite> {
  const earlier = z
    .array(z.url())
    .catch([])
    .parse((await storedValues(db, [SETTING]))[SETTING]);
  const site = await startPracticeSite(earlier);
  await saveSetting(db, SETTING, site.origins).catch((error: unknown) => {
    site.close();
    throw error;
  });
  return site;
}
