import { type Actor, isAtFolder } from '../access/accounts/actor.js';
import { hasTwoFactor } from '../access/accounts/two-factor.js';
import { getUser } from '../access/accounts/users.js';
import type { ServerSettings } from '../platform/settings/server-keys.js';
import { readSettings } from '../platform/settings/settings.js';
import type { Database } from '../platform/store/sql.js';
import { lineOf } from '../shared/catalogue/messages.js';
import { ENROLMENT, MAINTENANCE } from '../shared/catalogue/site.js';
import { ParapetError } from '../shared/support/errors.js';

export function isBlockedByMaintenance(
  { maintenance_mode }: ServerSettings,
  actor: Actor | undefined,
): boolean {
  return maintenance_mode && actor?.role !== 'admin';
}

/** An account without a password needs no second factor: it signs in by SSO, or by a link from the data folder. */
export async function mustEnrol(
  db: Database,
  settings: ServerSettings,
  actor: Actor | undefined,
): Promise<boolean> {
  if (!settings.require_two_factor || !actor || isAtFolder(actor)) return false;
  return !(await hasTwoFactor(db, actor.id)) && (await getUser(db, actor.id)).password_hash !== null;
}

/** Refuses a caller during maintenance, or while they lack a required second factor. The data folder's owner is exempt. */
export async function assertOpenTo(db: Database, actor: Actor | undefined): Promise<void> {
  if (actor && isAtFolder(actor)) return;
  const settings = await readSettings(db);
  if (isBlockedByMaintenance(settings, actor)) throw new ParapetError(lineOf(MAINTENANCE), 'maintenance');
  if (await mustEnrol(db, settings, actor)) throw new ParapetError(lineOf(ENROLMENT), 'two_factor_required');
}
