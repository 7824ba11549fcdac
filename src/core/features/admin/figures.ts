import { countOf } from '../../platform/store/paging.js';
import { type Database, fromNow, now } from '../../platform/store/sql.js';
import type { Store } from '../../platform/store/store.js';
import { DAY_MS } from '../../shared/catalogue/units.js';
import type { SecurityFigures, UserCounts } from '../../shared/contracts/admin.js';
import { GAUGES } from '../operations/gauges.js';

export async function countUsers(db: Database): Promise<UserCounts> {
  const counts = { total: 0, admin: 0, moderator: 0, user: 0 };
  const byRole = db
    .selectFrom('users')
    .select((eb) => ['role', eb.fn.countAll().as('count')])
    .groupBy('role');
  for (const { role, count } of await byRole.execute()) {
    counts[role] = Number(count);
    counts.total += Number(count);
  }
  return counts;
}

export async function countActiveScans(store: Store): Promise<{ running: number; pending: number }> {
  const byStatus = await GAUGES.scans?.read(store);
  const { running = 0, pending = 0 } = typeof byStatus === 'object' ? byStatus : {};
  return { running, pending };
}

/** The users who sign in with a password alone. */
export function usersWithoutSecondFactor(db: Database) {
  const enrolled = db.selectFrom('factors').select('user_id').where('last_step', 'is not', null);
  return db.selectFrom('users').where('password_hash', 'is not', null).where('id', 'not in', enrolled);
}

export async function securityFiguresOf(db: Database): Promise<SecurityFigures> {
  const withPassword = await countOf(db.selectFrom('users').where('password_hash', 'is not', null));
  return {
    users_with_password: withPassword,
    users_with_two_factor: withPassword - (await countOf(usersWithoutSecondFactor(db))),
    sessions: await countOf(db.selectFrom('sessions').where('expires_at', '>', now())),
    api_tokens: await countOf(
      db.selectFrom('api_tokens').where((eb) => eb('expires_at', 'is', null).or('expires_at', '>', now())),
    ),
    failed_sign_ins: await countOf(
      db
        .selectFrom('audit_log')
        .where('action', '=', 'session.sign_in_failed')
        .where('at', '>', fromNow(-DAY_MS)),
    ),
  };
}
