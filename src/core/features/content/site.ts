import type { Serving } from '../../platform/settings/settings.js';
import { readSettings } from '../../platform/settings/settings.js';
import type { Store } from '../../platform/store/store.js';
import { readSiteName } from './site-file.js';

export interface Site {
  name: string;
  /** Never taken from a request, whose Host header could redirect a recovery link. */
  url: string;
  allowsSignUp: boolean;
  allowsTierChanges: boolean;
}

export async function siteOf({ store, site }: { store: Store; site: Serving }): Promise<Site> {
  const { site_url, registration_enabled, tier_changes_enabled } = await readSettings(store.db);
  return {
    name: await readSiteName(store.home),
    url: (site_url ?? site.url).replace(/\/+$/, ''),
    allowsSignUp: registration_enabled ?? !site.isExposed,
    allowsTierChanges: tier_changes_enabled ?? !site.isExposed,
  };
}
