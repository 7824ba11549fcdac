import { folderOwner } from '../../../../src/core/access/accounts/actor.js';
import { createTeam } from '../../../../src/core/access/teams/manage.js';
import { addMember } from '../../../../src/core/access/teams/membership.js';
import { now } from '../../../../src/core/platform/store/sql.js';
import { newId } from '../../../../src/core/shared/support/text.js';
import { oidcLab } from '../../../labs/oidc.js';
import { type Member, PASSWORD, tokenOf } from '../../../support/server.js';
import type { Calls, World } from './world.js';

export async function teamsCalls({ db, folder, url, admit, set, lab }: World): Promise<Calls> {
  const provider = await oidcLab(`${url}/sso/server`);
  await set({ allow_list: [lab.endpoint, provider.endpoint] });
  await folder.call('saveServerSso', provider.settings);
  const host = await admit(url, { tier: 'Enterprise' });
  const { id: hostTeam } = await host.call('createTeam', { name: 'Hosts' });
  const invitation = async () => ({ token: tokenOf((await host.call('inviteMember', {})).link!) });

  /** Each call finds its caller in no team, or owning a new one, whatever their tier. */
  const alone = (input: (caller: Member) => object | Promise<object>) => async (caller?: Member) => {
    if (caller) {
      await db.deleteFrom('teams').where('owner_id', '=', caller.user.id).execute();
      await db.deleteFrom('team_members').where('user_id', '=', caller.user.id).execute();
    }
    return input(caller ?? host);
  };
  const owning = (input: (caller: Member, team: string) => object | Promise<object> = () => ({})) =>
    alone(async (caller) => {
      if (caller !== host) await createTeam(db, { ...folderOwner(), id: caller.user.id }, newId());
      return input(caller, (await caller.call('getTeam', {})).team!.id);
    });
  const colleague = async (_: Member, team: string) => {
    const { id } = (await folder.call('createUser', { email: `${newId()}@example.test` })).user;
    await addMember(db, team, id, 'analyst');
    return { id };
  };

  return {
    getTeam: ['own', () => ({})],
    createTeam: ['own', alone(() => ({ name: newId() }))],
    updateTeam: ['own', owning(() => ({ name: 'Renamed' }))],
    deleteTeam: ['own', owning()],
    leaveTeam: [
      'own',
      alone(async (caller) =>
        caller === host ? {} : addMember(db, hostTeam, caller.user.id, 'analyst').then(() => ({})),
      ),
    ],
    setMemberRole: [
      'own',
      owning(async (caller, team) => ({ ...(await colleague(caller, team)), role: 'auditor' })),
    ],
    removeMember: ['own', owning(colleague)],
    shareProject: [
      'own',
      owning(async (caller) => ({ project: (await caller.call('createProject', { name: newId() })).id })),
    ],
    unshareProject: [
      'own',
      owning(async (caller) => ({ id: (await caller.call('getTeam', {})).team!.projects[0]!.id })),
    ],
    inviteMember: ['own', owning()],
    revokeInvitation: [
      'own',
      owning(async (_, team_id) => {
        const { id } = await host.call('inviteMember', {});
        await db.updateTable('team_invitations').set({ team_id }).where('id', '=', id).execute();
        return { id };
      }),
    ],
    readInvitation: ['own', invitation],
    signUpInvited: [
      'own',
      async () => ({ ...(await invitation()), email: `${newId()}@example.test`, password: PASSWORD }),
    ],
    acceptInvitation: ['own', alone(invitation)],

    listSsoProviders: ['own', () => ({})],
    startSso: ['own', () => ({ provider: 'server' })],
    finishSso: ['own', () => ({ provider: 'server', secret: 'none', query: '' })],
    listIdentities: ['own', () => ({})],
    startIdentityLink: ['own', () => ({ provider: 'server', password: PASSWORD })],
    finishIdentityLink: ['own', () => ({ provider: 'server', secret: 'none', query: '' })],
    unlinkIdentity: [
      'own',
      async (caller) => {
        const identity = {
          provider_id: 'server',
          issuer: provider.origin,
          subject: newId(),
          linked_at: now(),
        };
        if (caller)
          await db
            .insertInto('sso_identities')
            .values({ ...identity, user_id: caller.user.id })
            .execute();
        return { provider: 'server' };
      },
    ],
    getServerSso: ['own', () => ({})],
    saveServerSso: ['own', () => provider.settings],
    removeServerSso: ['own', () => ({})],
    getTeamSso: ['own', owning()],
    saveTeamSso: ['own', owning(() => provider.settings)],
    removeTeamSso: ['own', owning()],
  };
}
