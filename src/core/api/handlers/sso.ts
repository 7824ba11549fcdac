import { confirmIdentity } from '../../access/accounts/sign-in.js';
import { finishLink, finishSignIn, startAuthorization } from '../../access/sso/flow.js';
import { listIdentities, unlinkIdentity } from '../../access/sso/identities.js';
import {
  activeProviders,
  describeProvider,
  removeProvider,
  SERVER_PROVIDER,
  saveProvider,
  settingsOf,
} from '../../access/sso/providers.js';
import { assertManages, teamOfMember } from '../../access/teams/membership.js';
import { siteOf } from '../../features/content/site.js';
import type { SsoSettings } from '../../shared/contracts/team.js';
import type { Context, Handlers, UserContext } from '../context.js';

export const handlers: Handlers<'sso'> = {
  listSsoProviders: async ({ store }, { team = SERVER_PROVIDER }) => ({
    providers: (await activeProviders(store.db, [team, SERVER_PROVIDER])).map(describeProvider),
  }),

  startSso: async (context, { provider }) =>
    startAuthorization(context.store, await urlOf(context), provider),

  finishSso: async (context, arrival) => finishSignIn(context.store, await urlOf(context), arrival, context),

  listIdentities: async (context) => ({
    providers: await listIdentities(context.store.db, context.actor, await urlOf(context)),
  }),

  async startIdentityLink(context, { provider, password }) {
    await confirmIdentity(context.store, context.actor, { password });
    return startAuthorization(context.store, await urlOf(context), provider, context.actor);
  },

  finishIdentityLink: async (context, arrival) =>
    finishLink(context.store, await urlOf(context), context.actor, arrival),

  unlinkIdentity: ({ store, actor }, { provider }) => unlinkIdentity(store.db, actor, provider),

  getServerSso: (context) => shown(context, SERVER_PROVIDER),

  async saveServerSso(context, wanted) {
    await saveProvider(context.store, context.actor, SERVER_PROVIDER, wanted);
    return shown(context, SERVER_PROVIDER);
  },

  removeServerSso: ({ store, actor }) => removeProvider(store.db, actor, SERVER_PROVIDER),

  getTeamSso: async (context) => shown(context, await managedTeamOf(context)),

  async saveTeamSso(context, wanted) {
    const id = await managedTeamOf(context);
    await saveProvider(context.store, context.actor, id, wanted);
    return shown(context, id);
  },

  removeTeamSso: async (context) =>
    removeProvider(context.store.db, context.actor, await managedTeamOf(context)),
};

async function urlOf(context: Context): Promise<string> {
  return (await siteOf(context)).url;
}

async function shown(context: Context, providerId: string): Promise<SsoSettings> {
  return settingsOf(context.store.db, await urlOf(context), providerId);
}

async function managedTeamOf({ store: { db }, actor }: UserContext): Promise<string> {
  const teamId = await teamOfMember(db, actor);
  await assertManages(db, actor, teamId);
  return teamId;
}
