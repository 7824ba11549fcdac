import { describeTeamOf } from '../../access/teams/describe.js';
import { invite, revokeInvitation } from '../../access/teams/invite.js';
import {
  acceptInvitation,
  invitationsCreateAccounts,
  readInvitation,
  signUpInvited,
} from '../../access/teams/join.js';
import {
  changeTeam,
  createTeam,
  deleteTeam,
  shareProject,
  unshareProject,
} from '../../access/teams/manage.js';
import { leaveTeam, removeMember, setMemberRole } from '../../access/teams/members.js';
import { siteOf } from '../../features/content/site.js';
import type { Team } from '../../shared/contracts/team.js';
import { NotFoundError } from '../../shared/support/errors.js';
import type { Handlers, UserContext } from '../context.js';

export const handlers: Handlers<'teams'> = {
  async getTeam(context) {
    const { store, actor } = context;
    const { allowsSignUp } = await siteOf(context);
    return {
      team: await describeTeamOf(store.db, actor.id),
      invitations_create_accounts: await invitationsCreateAccounts(store.db, actor.role, allowsSignUp),
    };
  },

  async createTeam(context, { name }) {
    await createTeam(context.store.db, context.actor, name);
    return teamOf(context);
  },

  updateTeam: ({ store, actor }, changes) => changeTeam(store.db, actor, changes),
  deleteTeam: ({ store, actor }) => deleteTeam(store.db, actor),
  leaveTeam: ({ store, actor }) => leaveTeam(store.db, actor),
  setMemberRole: ({ store, actor }, { id, role }) => setMemberRole(store.db, actor, id, role),
  removeMember: ({ store, actor }, { id }) => removeMember(store.db, actor, id),
  shareProject: ({ store, actor }, { project, name }) => shareProject(store.db, actor, project, name),
  unshareProject: ({ store, actor }, { id, name }) => unshareProject(store.db, actor, id, name),

  inviteMember: async (context, wanted) =>
    invite(context.store, context.actor, await siteOf(context), wanted),
  revokeInvitation: ({ store, actor }, { id }) => revokeInvitation(store.db, actor, id),

  readInvitation: async (context, { token }) =>
    readInvitation(context.store.db, token, (await siteOf(context)).allowsSignUp),

  async signUpInvited(context, application) {
    const { store, source, defer } = context;
    const { url: siteUrl, name: siteName, allowsSignUp } = await siteOf(context);
    return {
      confirm_by_mail: await signUpInvited(
        store,
        application,
        { siteUrl, siteName, source, defer },
        allowsSignUp,
      ),
    };
  },

  async acceptInvitation(context, { token }) {
    await acceptInvitation(context.store.db, context.actor, token);
    return teamOf(context);
  },
};

async function teamOf({ store, actor }: UserContext): Promise<Team> {
  const team = await describeTeamOf(store.db, actor.id);
  if (!team) throw new NotFoundError('You were removed from the team meanwhile.');
  return team;
}
