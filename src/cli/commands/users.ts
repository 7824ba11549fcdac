import * as z from 'zod';
import { toJson } from '../../core/results/formats/export/json.js';
import { TIERS } from '../../core/shared/catalogue/tiers.js';
import { minuteOf } from '../../core/shared/catalogue/units.js';
import type { AuditEntry, User } from '../../core/shared/contracts/account.js';
import { API } from '../../core/shared/contracts/api/index.js';
import { ParapetError } from '../../core/shared/support/errors.js';
import { validate } from '../../core/shared/support/validate.js';
import { minuteOrNever, printItem, printListing } from '../output/listing.js';
import { ask, isYes } from '../support/ask.js';
import { type Flags, numberOf, textOf, wordOf } from '../support/options.js';
import { canAsk, print, tell } from '../support/terminal.js';
import { callOnce, inWorkspace } from '../workspace/open.js';
import { everyPage } from '../workspace/workspace.js';

const COLUMNS = {
  User: ({ email, id }: User) => email ?? id,
  Confirmed: ({ email_confirmed }: User) => (email_confirmed ? 'yes' : 'no'),
  Name: ({ full_name }: User) => full_name,
  Role: ({ role }: User) => role,
  Tier: ({ subscription_tier }: User) => subscription_tier,
  'Two-factor': ({ factors }: User) => (factors.length > 0 ? 'on' : 'off'),
  'Last sign-in (UTC)': ({ last_sign_in_at }: User) => minuteOrNever(last_sign_in_at),
};

export async function list(_: string[], flags: Flags): Promise<void> {
  const search = validate(API.listUsers.input, { search: flags.search, role: wordOf(flags.role) }, 'filter');
  const items = await inWorkspace(flags, (api) =>
    everyPage(async (paging) => (await api.call('listUsers', { ...search, ...paging })).users),
  );
  await printListing(flags, { items, columns: COLUMNS, whenEmpty: 'No user fits.' });
}

export async function add([email]: string[], flags: Flags): Promise<void> {
  const wanted = validate(API.createUser.input, { email, ...detailsIn(flags) }, 'user');
  await printLink(await callOnce(flags, 'createUser', wanted), flags);
}

export async function set([user]: string[], flags: Flags): Promise<void> {
  const changes = {
    ...detailsIn(flags),
    email: flags.email,
    reset_two_factor: flags.resetTwoFactor,
    confirm_email: flags.confirmEmail,
  };
  if (Object.values(changes).every((value) => value === undefined)) {
    throw new ParapetError('Nothing to change. See "parapet users set --help".');
  }
  const wanted = validate(API.updateUser.input, { user, ...changes }, 'user');
  const changed = await callOnce(flags, 'updateUser', wanted);
  await printItem(flags, changed, COLUMNS);
}

export async function link([user = '']: string[], flags: Flags): Promise<void> {
  await printLink(await callOnce(flags, 'issueLink', { user }), flags);
}

export async function remove([user = '']: string[], flags: Flags): Promise<void> {
  if (!flags.yes) {
    if (!canAsk()) throw new ParapetError('Deleting a user cannot be undone. Confirm it with --yes.');
    const answer = await ask(
      `Delete ${user} for good, with the projects that only they are in? A team of theirs passes to a member, with their tier. [y/N]`,
    );
    if (!isYes(answer)) return tell('Nothing was deleted.');
  }
  await callOnce(flags, 'deleteUser', { user });
  tell('User deleted successfully');
}

export async function audit(_: string[], flags: Flags): Promise<void> {
  const most = validate(z.int().positive().default(100), numberOf(flags.limit), '--limit');
  const search = { actor: textOf(flags.actor), action: textOf(flags.action) };
  const items = await inWorkspace(flags, (api) =>
    everyPage(async (paging) => (await api.call('listAudit', { ...search, ...paging })).entries, most),
  );
  const columns = {
    'Time (UTC)': ({ at }: AuditEntry) => at.slice(0, 19).replace('T', ' '),
    Actor: ({ actor }: AuditEntry) => actor,
    Action: ({ action }: AuditEntry) => action,
    Subject: ({ subject }: AuditEntry) => subject,
    Detail: ({ detail }: AuditEntry) => detail,
    Source: ({ source }: AuditEntry) => source ?? '',
  };
  await printListing(flags, { items, columns, whenEmpty: 'No entry fits.' });
}

function detailsIn(flags: Flags): Record<string, unknown> {
  const tier = TIERS.find((name) => name.toLowerCase() === wordOf(flags.tier)) ?? flags.tier;
  return { full_name: flags.name, role: wordOf(flags.role), tier };
}

async function printLink(issued: { link: string; expires_at: string }, { format }: Flags): Promise<void> {
  await print(format === 'json' ? toJson(issued) : `${issued.link}\n`);
  tell(
    `The link works once, until ${minuteOf(issued.expires_at)} UTC: in a browser, or given to "parapet login".`,
  );
}
