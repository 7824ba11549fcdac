import type { Role } from '../../shared/catalogue/roles.js';
import { Reach } from '../net/reach.js';
import { allowListFor, readSettings } from '../settings/settings.js';
import type { Database } from '../store/sql.js';
import type { ExternalPolicy } from './policy.js';

/** The rules for an address that a user entered. Non-admins are bound by the server's allow-list. */
export async function policyFor(db: Database, role: Role): Promise<ExternalPolicy> {
  const entries = role === 'admin' ? undefined : await allowListFor(db);
  return {
    allowRestricted: (await readSettings(db)).allow_restricted,
    isOffline: false,
    allowList: entries && new Reach({ entries, hasOwnResolver: false, hasProxy: false }),
  };
}
