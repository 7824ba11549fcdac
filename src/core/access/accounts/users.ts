import { sql } from 'kysely';
import type { UserRow } from '../../platform/store/account-tables.js';
import { contains, type Page, type Paging, pageOf } from '../../platform/store/paging.js';
import { type Database, now, storable } from '../../platform/store/sql.js';
import { OWNER_ID } from '../../shared/catalogue/projects.js';
import type { Role } from '../../shared/catalogue/roles.js';
import type { Tier } from '../../shared/catalogue/tiers.js';
import type { User } from '../../shared/contracts/account.js';
import { NotFoundError } from '../../shared/support/errors.js';
import { newId, truncate } from '../../shared/support/text.js';

export type NewUser = { email: string } & Partial<
  Pick<UserRow, 'full_name' | 'role' | 'tier' | 'password_hash'>
>;

/** Returns undefined if the address already has an account. */
export function insertUser(
  db: Database,
  user: NewUser,
  { isConfirmed }: { isConfirmed: boolean },
): Promise<UserRow | undefined> {
  const { email, full_name = '', role = 'user', tier = 'Free', password_hash = null } = user;
  return db
    .insertInto('users')
    .values({
      id: newId(),
      email,
      full_name,
      role,
      tier,
      password_hash,
      is_confirmed: isConfirmed ? 1 : 0,
      created_at: now(),
    })
    .onConflict((conflict) => conflict.column('email').doNothing())
    .returningAll()
    .executeTakeFirst();
}

export function normalEmail(email: string): string {
  return storable(email.trim().toLowerCase());
}

export function findUserByEmail(db: Database, email: string): Promise<UserRow | undefined> {
  return db.selectFrom('users').selectAll().where('email', '=', normalEmail(email)).executeTakeFirst();
}

/** By id or e-mail address. Only for those who may know which accounts there are. */
export async function getUser(db: Database, reference: string): Promise<UserRow> {
  const user = await db
    .selectFrom('users')
    .selectAll()
    .where(reference.includes('@') ? 'email' : 'id', '=', normalEmail(reference))
    .executeTakeFirst();
  if (!user)
    throw new NotFoundError(`There is no user "${truncate(reference, 80)}". See "parapet users list".`);
  return user;
}

export async function listUsers(
  db: Database,
  { search, role, tier, ...paging }: Paging & { search?: string; role?: Role; tier?: Tier },
): Promise<Page<User>> {
  let query = db.selectFrom('users').selectAll().orderBy('created_at').orderBy('id');
  if (role) query = query.where('role', '=', role);
  if (tier) query = query.where('tier', '=', tier);
  if (search) query = query.where(contains(sql`coalesce(email, id) || ' ' || full_name`, search));
  const page = await pageOf(query, paging);
  return { ...page, items: await Promise.all(page.items.map((row) => describeUser(db, row))) };
}

export async function describeUser(db: Database, row: UserRow): Promise<User> {
  const factors = await db
    .selectFrom('factors')
    .select(['id', sql`(select count(*) from recovery_codes where user_id = ${row.id})`.as('codes')])
    .where('user_id', '=', row.id)
    .where('last_step', 'is not', null)
    .execute();
  return {
    id: row.id,
    email: row.email,
    email_confirmed: row.is_confirmed === 1,
    full_name: row.full_name,
    role: row.role,
    subscription_tier: row.tier,
    is_owner: row.id === OWNER_ID,
    has_password: row.password_hash !== null,
    factors: factors.map(({ id }) => ({ id, factor_type: 'totp' })),
    recovery_codes_left: Number(factors[0]?.codes ?? 0),
    created_at: row.created_at,
    last_sign_in_at: row.last_sign_in_at,
  };
}
