import { isAtFolder, nameOfUser } from '../../access/accounts/actor.js';
import { audit, listAudit } from '../../access/accounts/audit.js';
import { createLink, createOwnerLink, LINK_HOURS, type SignInLink } from '../../access/accounts/links.js';
import { assertMayTakeOver, changeUser, createUser } from '../../access/accounts/manage-users.js';
import { setTokenLimits } from '../../access/accounts/tokens.js';
import { describeUser, getUser, listUsers } from '../../access/accounts/users.js';
import { securityAdviceFor } from '../../features/admin/advice.js';
import { deleteUser } from '../../features/admin/delete-user.js';
import { countActiveScans, countUsers, securityFiguresOf } from '../../features/admin/figures.js';
import { checkHealth } from '../../features/admin/health.js';
import { changeSettings, listSettings } from '../../features/admin/settings.js';
import { describeForm, resetForm, saveForm } from '../../features/admin/settings-form.js';
import { siteOf } from '../../features/content/site.js';
import { sendMail } from '../../platform/external/mail.js';
import type { UserRow } from '../../platform/store/account-tables.js';
import { listed } from '../../platform/store/paging.js';
import { OWNER_ID } from '../../shared/catalogue/projects.js';
import type { SettingEntry } from '../../shared/contracts/api/index.js';
import { ForbiddenError, ParapetError } from '../../shared/support/errors.js';
import type { Handlers, UserContext } from '../context.js';

export const handlers: Handlers<'admin'> = {
  getAdminOverview: async ({ store }) => ({
    users: await countUsers(store.db),
    scans: await countActiveScans(store),
    health: await checkHealth(store),
  }),

  getSecurityOverview: async (context) => ({
    figures: await securityFiguresOf(context.store.db),
    recommendations: await securityAdviceFor(context.store.db, await siteOf(context), context.site.isExposed),
  }),

  listUsers: async ({ store: { db } }, search) => ({
    ...listed('users', await listUsers(db, search)),
    counts: await countUsers(db),
  }),

  async createUser(context, wanted) {
    const user = await createUser(context.store.db, context.actor, wanted);
    return { ...(await issueLink(context, user)), user: await describeUser(context.store.db, user) };
  },

  updateUser: async ({ store: { db }, actor }, { user, ...changes }) =>
    describeUser(db, await changeUser(db, actor, user, changes)),

  deleteUser: ({ store, actor }, { user }) => deleteUser(store.db, actor, user),

  issueLink: async (context, { user }) => issueLink(context, await getUser(context.store.db, user)),

  setTokenLimits: ({ store, actor }, { id, limits }) => setTokenLimits(store.db, actor, id, limits),

  listSettings: async ({ store, site }) => ({ settings: await listSettings(store, site.isExposed) }),

  getSettingsForm: ({ store, site }) => describeForm(store, site.isExposed),

  saveSettings: ({ store, actor }, { values }) => saveForm(store, actor, values),

  resetSettings: ({ store, actor }) => resetForm(store, actor),

  async sendTestMail(context, { to }) {
    const { store, actor, signal } = context;
    const { name, url } = await siteOf(context);
    const text = `${actor.name} asked for this mail at ${url}. It has arrived, so the mail settings work.`;
    await audit(store.db, actor, 'setting.test_mail', to);
    await sendMail(store, { sender: name, to, subject: `Test mail from ${name}`, text }, signal);
  },

  async saveSetting(context, { key, value }) {
    if (value === undefined || value === null) throw new ParapetError(`${key} needs a value.`);
    await changeSettings(context.store, context.actor, { [key]: value });
    return settingOf(context, key);
  },

  async resetSetting(context, { key }) {
    await changeSettings(context.store, context.actor, { [key]: null });
    return settingOf(context, key);
  },

  async testModel({ store, signal }) {
    const { testModel } = await import('../../scanner/analysis/narrative/test-model.js');
    return testModel(store.db, signal);
  },

  listAudit: async ({ store }, search) => listed('entries', await listAudit(store.db, search)),
};

async function issueLink(context: UserContext, user: UserRow): Promise<SignInLink> {
  const { store, actor } = context;
  if (user.id === OWNER_ID && !isAtFolder(actor)) {
    throw new ForbiddenError('The owner gets a link at the data folder, with "parapet users link owner".');
  }
  assertMayTakeOver(actor, user);
  const { url } = await siteOf(context);
  await audit(store.db, actor, 'user.link', nameOfUser(user));
  if (user.id === OWNER_ID) return createOwnerLink(store.db, url);
  return createLink(store.db, url, { kind: 'recovery', hours: LINK_HOURS.issuedRecovery, userId: user.id });
}

async function settingOf({ store, site }: UserContext, key: string): Promise<SettingEntry> {
  const entry = (await listSettings(store, site.isExposed)).find((setting) => setting.key === key);
  if (!entry) throw new Error(`The setting ${key} is not listed`);
  return entry;
}
