import type { ReactNode } from 'react';
import { INVITATION_DAYS, type TeamRole } from '../../../core/shared/catalogue/index.js';
import { TEAM_ROLE_NAMES, TEAM_ROLES } from '../../../core/shared/contracts/index.js';
import { useAction } from '../../api/hooks.js';
import * as ui from '../../components/index.js';
import { useSignedIn } from '../../session/guards.js';
import { toast } from '../../support/toast.js';
import { TEAM_CALLS } from './calls.js';

interface InviteDialogProps {
  createsAccounts: boolean;
  onClose: () => void;
}

export function InviteDialog({ createsAccounts, onClose }: InviteDialogProps): ReactNode {
  const { sends_mail } = useSignedIn().site;
  const invite = useAction('inviteMember', {
    refreshes: TEAM_CALLS,
    onSuccess({ link, email }) {
      if (link) return;
      toast({ title: `Invitation sent to ${email}` });
      onClose();
    },
  });
  if (invite.data?.link)
    return (
      <ui.SecretDialog
        title="Invitation link"
        description={`Pass it on yourself. It works once, within ${INVITATION_DAYS} days, and is not shown again.`}
        secret={invite.data.link}
        onClose={onClose}
      />
    );

  const submit = (field: (name: string) => string): void =>
    invite.mutate({
      email: field('email').trim() || undefined,
      role: field('role') as TeamRole,
      by: field('mail') ? 'mail' : 'link',
    });
  return (
    <ui.FormDialog
      title="Invite Member"
      description={!createsAccounts && 'Sign-up is off on this server, so they need an account already.'}
      submit="Invite"
      action={invite}
      onSubmit={submit}
      onClose={onClose}
    >
      <ui.Field
        label="Email"
        hint="Only this address can then accept. Without one, whoever has the link can."
      >
        <ui.Input name="email" type="email" />
      </ui.Field>
      <ui.SelectField
        label="Role"
        hint="An Admin manages the team, an Analyst scans and triages, and an Auditor only reads."
        name="role"
        defaultValue="analyst"
        options={TEAM_ROLES}
        nameOf={(role) => TEAM_ROLE_NAMES[role]}
      />
      <ui.Checkbox
        name="mail"
        label="Send it by mail"
        hint={sends_mail ? 'Otherwise you get a link.' : 'This server sends no mail, so you get a link.'}
        disabled={!sends_mail}
      />
    </ui.FormDialog>
  );
}
