import * as z from 'zod';
import { type Actor, isAtFolder } from '../../access/accounts/actor.js';
import { audit } from '../../access/accounts/audit.js';
import { assertCanChange, isVisible } from '../../access/projects/access.js';
import { parsePorts } from '../../platform/net/ports.js';
import { parseExcludeRule } from '../../platform/net/rules.js';
import { parseSubmitRule } from '../../platform/net/writes/submit-rule.js';
import type { ProfileRow } from '../../platform/store/schedule-tables.js';
import { type Database, now, storable } from '../../platform/store/sql.js';
import type { Store } from '../../platform/store/store.js';
import { parseCheckIds } from '../../results/scans/check-ids.js';
import { templateIdsOf } from '../../results/scans/plan-templates.js';
import type { ScanOrder } from '../../shared/contracts/api/index.js';
import { stepIdSchema } from '../../shared/contracts/common.js';
import type { ProfileCredentials } from '../../shared/contracts/schedule.js';
import { allowsAnyWrite, type ProfileOptions, type ScanProfile } from '../../shared/contracts/schedule.js';
import { chooseNamed, isSameName } from '../../shared/support/choose-named.js';
import { ForbiddenError, NotFoundError, ParapetError } from '../../shared/support/errors.js';
import { withoutUndefined } from '../../shared/support/objects.js';
import { compareNaturally, newId } from '../../shared/support/text.js';
import { validate } from '../../shared/support/validate.js';
import { assertOwnCredentials, checkCredentials, storeCredentials } from './credentials.js';

const MAX_PROFILES = 100;

export async function listProfiles(db: Database, projectId: string): Promise<ScanProfile[]> {
  const rows = await db
    .selectFrom('scan_profiles')
    .leftJoin('profile_credentials', 'profile_id', 'id')
    .select(['id', 'name', 'options', 'created_at', 'origin', 'kinds', 'user_id'])
    .where('project_id', '=', projectId)
    .execute();
  return rows
    .map(({ origin, kinds, user_id, ...profile }) => ({
      ...profile,
      options: JSON.parse(profile.options),
      credentials: origin && kinds && user_id ? { origin, kinds: JSON.parse(kinds), user_id } : null,
    }))
    .sort((a, b) => compareNaturally(a.name, b.name));
}

/** Finds a profile that the actor may change. */
export async function chooseProfile(db: Database, actor: Actor, id: string): Promise<ProfileRow> {
  const row = await db
    .selectFrom('scan_profiles')
    .selectAll()
    .where('id', '=', storable(id))
    .where(isVisible(actor, 'scan_profiles.project_id'))
    .executeTakeFirst();
  if (!row) throw new NotFoundError('There is no such scan profile.');
  await assertCanChange(db, actor, row.project_id);
  return row;
}

export async function findProfile(db: Database, projectId: string, reference: string): Promise<ScanProfile> {
  return chooseNamed(await listProfiles(db, projectId), reference, 'scan profile');
}

/**
 * Applies a profile to an order. The order's values win, but exclusions add up. An order with write settings takes none
 * from the profile.
 */
export function withProfile(
  found: ScanProfile | undefined,
  order: Omit<ScanOrder, 'profile'>,
): Omit<ScanOrder, 'profile'> {
  if (!found) return order;
  const { steps, type, exclude = [], submit, allow_writes, ...options } = found.options;
  const choosesWrites = order.submit !== undefined || order.allow_writes !== undefined;
  if (!choosesWrites && allowsAnyWrite(found.options) && holdsCredentials(order)) {
    throw new ParapetError(
      `The profile "${found.name}" allows writes, and others in the project can change it, so it cannot decide what your credentials change. Give submit or allow_writes in the request itself.`,
    );
  }
  const choosesSteps = [order.steps, order.modules, order.type, order.scan_type, order.preset].some(Boolean);
  return {
    ...options,
    ...(!choosesSteps && { steps, type }),
    ...(!choosesWrites && { submit, allow_writes }),
    ...withoutUndefined(order),
    exclude: [...exclude, ...(order.exclude ?? [])],
  };
}

function holdsCredentials(order: ScanOrder): boolean {
  const {
    headers = [],
    identities = [],
    login,
    storage_state,
    client_certificate,
    openapi = [],
    target,
    targets = [],
  } = order;
  const hasUserinfo = [target, ...targets, order.proxy].some((url = '') => /\/\/[^/\s]*@/.test(url));
  const files = openapi.filter((description) => 'content' in description);
  return (
    hasUserinfo ||
    [login, storage_state, client_certificate, ...headers, ...identities, ...files].some(Boolean)
  );
}

export async function saveProfile(
  store: Store,
  actor: Actor,
  { id, project_id }: { id?: string; project_id: string },
  {
    name,
    options,
    credentials: given,
  }: Pick<ScanProfile, 'name' | 'options'> & { credentials?: ProfileCredentials | null },
): Promise<ScanProfile> {
  const { db } = store;
  const credentials = given && (await checkCredentials(given));
  assertUsable(options);
  if (options.skip_checks?.length) parseCheckIds(options.skip_checks, await templateIdsOf(db));
  return db.transaction().execute(async (trx) => {
    const all = await listProfiles(trx, project_id);
    const before = all.find((other) => other.id === id);
    if (before && credentials === undefined) assertOwnCredentials(actor, before);
    if (before && addsWrites(before.options, options)) await assertInNoOthersSchedule(trx, actor, before);
    const others = all.filter((other) => other !== before);
    if (others.some((other) => isSameName(other.name, name)))
      throw new ParapetError(`There is a profile called "${name}" already. Choose another name.`);
    if (others.length >= MAX_PROFILES)
      throw new ParapetError(`A project has at most ${MAX_PROFILES} profiles. Delete one first.`);
    const fields = { name: storable(name), options: JSON.stringify(options) };
    const row = await trx
      .insertInto('scan_profiles')
      .values({ id: id ?? newId(), project_id, ...fields, created_at: now() })
      .onConflict((conflict) => conflict.column('id').doUpdateSet(fields))
      .returningAll()
      .executeTakeFirstOrThrow();
    if (credentials !== undefined) await storeCredentials(trx, store, actor, row.id, credentials);
    await audit(trx, actor, id ? 'profile.change' : 'profile.create', name, fields.options);
    return findProfile(trx, project_id, row.id);
  });
}

function addsWrites(before: ProfileOptions, after: ProfileOptions): boolean {
  if (before.forms === false && after.forms !== false && allowsAnyWrite(after)) return true;
  if (before.allow_writes) return false;
  const added = after.submit?.filter((pattern) => !before.submit?.includes(pattern));
  return allowsAnyWrite({ ...after, submit: added });
}

/** A schedule runs as the user who saved it, with that user's allow-list. */
async function assertInNoOthersSchedule(db: Database, actor: Actor, { id }: ScanProfile): Promise<void> {
  if (isAtFolder(actor)) return;
  const schedules = await db
    .selectFrom('schedules')
    .select(['name', 'user_id'])
    .where('profile_id', '=', id)
    .execute();
  const others = schedules.find(({ user_id }) => user_id !== actor.id);
  if (!others) return;
  throw new ForbiddenError(
    `The schedule "${others.name}" runs this profile in another user's name, so you cannot add writes to it. Save that schedule to take it over, or make a new profile.`,
  );
}

/** A schedule that lost its profile would scan without its exclusions. */
export function deleteProfile(db: Database, actor: Actor, { id, name }: ProfileRow): Promise<void> {
  return db.transaction().execute(async (trx) => {
    const user = await trx
      .selectFrom('schedules')
      .select('name')
      .where('profile_id', '=', id)
      .executeTakeFirst();
    if (user)
      throw new ParapetError(`The schedule "${user.name}" uses this profile. Change or delete that first.`);
    await trx.deleteFrom('scan_profiles').where('id', '=', id).execute();
    await audit(trx, actor, 'profile.delete', name);
  });
}

function assertUsable({ steps, type, ports, exclude = [], submit = [] }: ProfileOptions): void {
  if (steps && type) throw new ParapetError('Give steps or a type, but not both.');
  if (steps) validate(z.array(stepIdSchema).min(1), steps, 'steps');
  if (ports !== undefined) parsePorts(ports);
  for (const entry of exclude) parseExcludeRule(entry);
  for (const pattern of submit) parseSubmitRule(pattern);
}
