import { isAtFolder, nameOfUser, OWNER_ID } from '../../accounts/actor.js';
import { audit, listAudit } from '../../accounts/audit.js';
import { createLink, createOwnerLink, LINK_HOURS, type Link } from '../../accounts/links.js';
import { assertMayTakeOver, changeUser, createUser, deleteUser } from '../../accounts/manage-users.js';
import { setTokenLimits } from '../../accounts/tokens.js';
import { describeUser, getUser, listUsers } from '../../accounts/users.js';
import { OK, type SettingEntry } from '../../contracts/api/index.js';
import { changeSetting, listSettings, resetSetting } from '../../settings/administer.js';
import type { UserRow } from '../../store/account-tables.js';
import { listed } from '../../store/paging.js';
import { ParapetError } from '../../support/errors.js';
import type { Handlers, UserContext } from '../context.js';
import { siteOf } from '../site.js';

export const handlers: Handlers<'admin'> = {
  listUsers: async ({ store }, search) => listed('users', await listUsers(store.db, search)),

  async createUser(context, wanted) {
    const user = await createUser(context.store.db, context.actor, wanted);
    return { ...(await issueLink(context, user)), user: await describeUser(context.store.db, user) };
  },

  updateUser: async ({ store: { db }, actor }, { user, ...changes }) =>
    describeUser(db, await changeUser(db, actor, user, changes)),

  async deleteUser({ store, actor }, { user }) {
    await deleteUser(store.db, actor, user);
    return OK;
  },

  issueLink: async (context, { user }) => issueLink(context, await getUser(context.store.db, user)),

  setTokenLimits: ({ store, actor }, { id, limits }) => setTokenLimits(store.db, actor, id, limits),

  listSettings: async ({ store, site }) => ({ settings: await listSettings(store.db, site.isExposed) }),

  async saveSetting(context, { key, value }) {
    await changeSetting(context.store, context.actor, key, value);
    return settingOf(context, key);
  },

  async resetSetting(context, { key }) {
    await resetSetting(context.store.db, context.actor, key);
    return settingOf(context, key);
  },

  async testModel({ store, signal }) {
    const { testModel } = await import('../../analysis/narrative/test-model.js');
    return testModel(store.db, signal);
  },

  listAudit: async ({ store }, search) => listed('entries', await listAudit(store.db, search)),
};

async function issueLink(context: UserContext, user: UserRow): Promise<Link> {
  const { store, actor } = context;
  if (user.id === OWNER_ID && !isAtFolder(actor)) {
    throw new ParapetError(
      'The owner gets a link at the data folder, with "parapet users link owner".',
      'forbidden',
    );
  }
  assertMayTakeOver(actor, user);
  const { url } = await siteOf(context);
  await audit(store.db, actor, 'user.link', nameOfUser(user));
  if (user.id === OWNER_ID) return createOwnerLink(store.db, url);
  return createLink(store.db, url, { kind: 'recovery', hours: LINK_HOURS.issuedRecovery, userId: user.id });
}

async function settingOf({ store, site }: UserContext, key: string): Promise<SettingEntry> {
  const entry = (await listSettings(store.db, site.isExposed)).find((setting) => setting.key === key);
  if (!entry) throw new Error(`The setting ${key} is not listed`);
  return entry;
}
