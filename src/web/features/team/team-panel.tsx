import { Radar, Settings, UserPlus, Users } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useNavigate } from 'react-router-dom';
import { plural } from '../../../core/shared/catalogue/units.js';
import { type Team, tierAllows } from '../../../core/shared/contracts/index.js';
import { useAction, useCall } from '../../api/hooks.js';
import * as ui from '../../components/index.js';
import { useSignedIn } from '../../session/guards.js';
import { onFields } from '../../support/forms.js';
import { useProject } from '../projects/current-project.js';
import { TEAM_CALLS } from './calls.js';
import { InviteDialog } from './invite-dialog.js';
import { MembersTable } from './members-table.js';
import { TeamSettingsDialog } from './team-settings-dialog.js';

function CreateTeam(): ReactNode {
  const { account } = useSignedIn();
  const { selectProject } = useProject();
  const draft = ui.useKeptDraft({ label: 'New team', path: '/team' });
  const create = useAction('createTeam', {
    refreshes: TEAM_CALLS,
    onSuccess({ projects: [first] }) {
      draft.discard();
      if (first) selectProject(first.id);
    },
  });
  if (!tierAllows(account.subscription_tier, 'Team'))
    return (
      <ui.EmptyState
        icon={Users}
        title="You are in no team"
        text="Open an invitation to join one. Starting one takes the Team tier."
      />
    );
  return (
    <ui.EmptyState
      icon={Users}
      title="No team members yet. Invite your first team member to get started."
      text="First name your team. It gets a project of that name, which all its members share."
    >
      <ui.DraftForm
        draft={draft}
        className="flex flex-wrap justify-center gap-2"
        onSubmit={onFields((field) => create.mutate({ name: field('name') }))}
      >
        <ui.Input
          name="name"
          aria-label="Team name"
          placeholder="Team name"
          required
          maxLength={100}
          className="max-w-56"
        />
        <ui.Button type="submit" variant="primary" busy={create.isPending}>
          Create Team
        </ui.Button>
      </ui.DraftForm>
      {create.error && (
        <div className="w-full">
          <ui.FormError error={create.error} />
        </div>
      )}
    </ui.EmptyState>
  );
}

function Members({ team, createsAccounts }: { team: Team; createsAccounts: boolean }): ReactNode {
  const navigate = useNavigate();
  const { project, selectProject } = useProject();
  const [dialog, setDialog] = useState<'invite' | 'settings'>();
  const close = (): void => setDialog(undefined);
  const isAdmin = team.you.role === 'admin' && team.you.has_seat;
  const [firstProject] = team.projects;
  const launch = (): void => {
    if (firstProject && !team.projects.some(({ id }) => id === project.id)) selectProject(firstProject.id);
    void navigate('/scan');
  };
  const actions = (
    <>
      <ui.Button icon={Settings} onClick={() => setDialog('settings')}>
        Team Settings
      </ui.Button>
      {firstProject && team.you.role !== 'auditor' && (
        <ui.Button icon={Radar} onClick={launch}>
          Launch Team Scan
        </ui.Button>
      )}
      {isAdmin && (
        <ui.Button variant="primary" icon={UserPlus} onClick={() => setDialog('invite')}>
          Invite Member
        </ui.Button>
      )}
    </>
  );
  const seats =
    team.seats === null
      ? `${plural(team.seats_used, 'seat')} used, with no limit`
      : `${team.seats_used} of ${plural(team.seats, 'seat')} used`;
  return (
    <ui.Card title={team.name} description={seats} actions={actions} flush>
      {team.you.has_seat ? (
        <MembersTable team={team} isAdmin={isAdmin} />
      ) : (
        <ui.EmptyState
          icon={Users}
          title="You have no seat"
          text="The tier of the team's owner has no room for you. You see its projects again once it has."
        />
      )}
      {team.members.length === 1 && team.invitations.length === 0 && (
        <p className="border-t px-4 py-6 text-center text-muted text-sm">
          No team members yet. Invite your first team member to get started.
        </p>
      )}
      {dialog === 'invite' && <InviteDialog createsAccounts={createsAccounts} onClose={close} />}
      {dialog === 'settings' && <TeamSettingsDialog team={team} isAdmin={isAdmin} onClose={close} />}
    </ui.Card>
  );
}

export function TeamPanel(): ReactNode {
  const found = useCall('getTeam', {});
  return (
    <ui.Loaded query={found} what="your team">
      {({ team, invitations_create_accounts }) =>
        team ? (
          <Members team={team} createsAccounts={invitations_create_accounts} />
        ) : (
          <ui.Card>
            <CreateTeam />
          </ui.Card>
        )
      }
    </ui.Loaded>
  );
}
