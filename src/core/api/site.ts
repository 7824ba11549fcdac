import { siteFileOrDefaults, siteNameOf } from '../features/content/site-file.js';
import { readSettings } from '../platform/settings/settings.js';
import type { Context } from './context.js';

export interface Site {
  name: string;
  /** Never taken from a request, whose Host could send a recovery link astray. */
  url: string;
  allowsSignUp: boolean;
  allowsTierChanges: boolean;
}

export async function siteOf({ store, site }: Context): Promise<Site> {
  const { site_url, registration_enabled, tier_changes_enabled } = await readSettings(store.db);
  return {
    name: siteNameOf(await siteFileOrDefaults(store.home)),
    url: (site_url ?? site.url).replace(/\/+$/, ''),
    allowsSignUp: registration_enabled ?? !site.isExposed,
    allowsTierChanges: tier_changes_enabled ?? !site.isExposed,
  };
}
