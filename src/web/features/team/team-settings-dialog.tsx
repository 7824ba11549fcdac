import { type ReactNode, useState } from 'react';
import type { Team } from '../../../core/shared/contracts/index.js';
import { useAction } from '../../api/hooks.js';
import * as ui from '../../components/index.js';
import { onFields } from '../../support/forms.js';
import { toast } from '../../support/toast.js';
import { SsoSettingsForm } from '../sso/sso-settings-form.js';
import { TEAM_CALLS } from './calls.js';
import { SharedProjects } from './shared-projects.js';

function General({ team, isAdmin, draft, onClose }: TeamSettingsProps & { draft: ui.Draft }): ReactNode {
  const [isEnding, setEnding] = useState(false);
  const { is_owner } = team.you;
  const update = useAction('updateTeam', {
    refreshes: TEAM_CALLS,
    onSuccess() {
      draft.markSaved();
      toast({ title: 'Team settings saved' });
    },
  });
  const end = useAction(is_owner ? 'deleteTeam' : 'leaveTeam', {
    refreshes: TEAM_CALLS,
    failure: 'That did not work',
    onSuccess: onClose,
  });
  const ending = is_owner ? 'Delete Team' : 'Leave Team';
  const { ask, confirmation } = ui.useConfirmation();
  const submit = onFields((field) => {
    const save = (): void => update.mutate({ name: field('name'), owner: field('owner') || undefined });
    const heir = team.members.find(({ id, is_owner }) => id === field('owner') && !is_owner);
    if (!heir) return save();
    const description = 'They then own its projects too, and only they can give it back. You stay an Admin.';
    ask({ title: `Hand the team to ${heir.email}?`, description, action: 'Hand over' }, save);
  });
  return (
    <ui.DraftForm draft={draft} className="flex flex-col gap-4" onSubmit={submit}>
      <ui.Field label="Team name">
        <ui.Input name="name" required maxLength={100} disabled={!isAdmin} defaultValue={team.name} />
      </ui.Field>
      {is_owner && (
        <ui.Field label="Owner" hint="The team has its owner's tier.">
          <ui.Select name="owner" defaultValue={team.you.id}>
            {team.members
              .filter(({ role }) => role === 'admin')
              .map(({ id, email }) => (
                <option key={id} value={id}>
                  {email}
                </option>
              ))}
          </ui.Select>
        </ui.Field>
      )}
      <ui.FormError error={update.error} />
      <ui.DialogActions>
        <ui.Button onClick={() => setEnding(true)}>{ending}</ui.Button>
        {isAdmin && (
          <ui.Button type="submit" variant="primary" busy={update.isPending}>
            Save
          </ui.Button>
        )}
      </ui.DialogActions>
      {confirmation}
      {isEnding && (
        <ui.ConfirmDialog
          title={`${ending}?`}
          description={
            is_owner
              ? 'Its projects become your own, and its members lose them. One whose name you use already is renamed. Its invitations and single sign-on are erased.'
              : 'You lose its projects, and need a new invitation to come back.'
          }
          action={is_owner ? 'Delete' : 'Leave'}
          busy={end.isPending}
          onConfirm={() => end.mutate({})}
          onClose={() => setEnding(false)}
        />
      )}
    </ui.DraftForm>
  );
}

function Integrations(): ReactNode {
  return (
    <div className="flex flex-col gap-3 text-sm">
      <p>
        Each member makes <ui.TextLink to="/account?tab=tokens">API tokens</ui.TextLink> of their own. A token
        has its member's role in the team, and loses the team's projects with them.
      </p>
      <p>
        Webhooks, Slack and e-mail belong to a project. Add them under{' '}
        <ui.TextLink to="/dashboard?tab=settings">Notification Channels</ui.TextLink> on its dashboard.
      </p>
    </div>
  );
}

interface TeamSettingsProps {
  team: Team;
  isAdmin: boolean;
  onClose: () => void;
}

export function TeamSettingsDialog(props: TeamSettingsProps): ReactNode {
  const [general, sso] = [ui.useDraft(), ui.useDraft()];
  const forAdmins: ui.Tab[] = [
    { id: 'projects', label: 'Projects', content: <SharedProjects team={props.team} /> },
    { id: 'sso', label: 'Single Sign-On', content: <SsoSettingsForm of="team" draft={sso} /> },
  ];
  const tabs: ui.Tab[] = [
    { id: 'general', label: 'General', content: <General {...props} draft={general} /> },
    ...(props.isAdmin ? forAdmins : []),
    { id: 'api', label: 'API and Webhooks', content: <Integrations /> },
  ];
  return (
    <ui.Dialog
      shape="md"
      title="Team Settings"
      unsaved={general.isEdited || sso.isEdited}
      onClose={props.onClose}
    >
      <ui.DialogTabs label="Team settings" tabs={tabs} phoneColumns={2} />
    </ui.Dialog>
  );
}
