import { type Actor, isAtFolder } from '../accounts/actor.js';
import { hasTwoFactor } from '../accounts/two-factor.js';
import { getUser } from '../accounts/users.js';
import { lineOf } from '../catalogue/messages.js';
import { ENROLMENT, MAINTENANCE } from '../catalogue/site.js';
import type { ServerSettings } from '../settings/server-keys.js';
import { readSettings } from '../settings/settings.js';
import type { Database } from '../store/sql.js';
import { ParapetError } from '../support/errors.js';

export function isShutOut({ maintenance_mode }: ServerSettings, actor: Actor | undefined): boolean {
  return maintenance_mode && actor?.role !== 'admin';
}

/** An account without a password has none to be stolen: it signs in by SSO, or by a link from the data folder. */
export async function mustEnrol(
  db: Database,
  settings: ServerSettings,
  actor: Actor | undefined,
): Promise<boolean> {
  if (!settings.require_two_factor || !actor || isAtFolder(actor)) return false;
  return !(await hasTwoFactor(db, actor.id)) && (await getUser(db, actor.id)).password_hash !== null;
}

/** Refuses a caller whom maintenance, or the want of a second factor, keeps out. Neither binds the data folder. */
export async function assertOpenTo(db: Database, actor: Actor | undefined): Promise<void> {
  if (actor && isAtFolder(actor)) return;
  const settings = await readSettings(db);
  if (isShutOut(settings, actor)) throw new ParapetError(lineOf(MAINTENANCE), 'maintenance');
  if (await mustEnrol(db, settings, actor)) throw new ParapetError(lineOf(ENROLMENT), 'two_factor_required');
}
