import { UserMinus, X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { TEAM_ROLE_NAMES, TEAM_ROLES } from '../../../core/shared/catalogue/index.js';
import type { Invitation, Team, TeamMember } from '../../../core/shared/contracts/index.js';
import { useAction } from '../../api/hooks.js';
import * as ui from '../../components/index.js';
import { toast } from '../../support/toast.js';
import { TEAM_CALLS } from './calls.js';

/** On a phone, the address has a line of its own. */
const STACKED = 'grid-cols-[1fr_auto] items-center gap-2 max-sm:grid max-sm:px-4 max-sm:py-3 max-sm:*:p-0';

function MemberRow({ member, isManaged }: { member: TeamMember; isManaged: boolean }): ReactNode {
  const { id, full_name, email, role, is_owner, has_seat, last_active_at } = member;
  const [isRemoving, setRemoving] = useState(false);
  const setRole = useAction('setMemberRole', {
    refreshes: TEAM_CALLS,
    failure: 'Failed to change the role',
    onSuccess: (_, input) => toast({ title: `${email} is now an ${TEAM_ROLE_NAMES[input.role]}` }),
  });
  const remove = useAction('removeMember', {
    refreshes: TEAM_CALLS,
    failure: 'Failed to remove the member',
    onSuccess: () => toast({ title: `${email} was removed` }),
  });
  return (
    <ui.Row className={STACKED}>
      <ui.Td className="max-w-48 truncate font-medium max-md:hidden">{full_name || '–'}</ui.Td>
      <ui.Td className="col-span-2 w-full">
        <p className="flex flex-wrap items-center gap-x-2">
          <span className="wrap-anywhere">{email}</span>
          {is_owner && <ui.Badge>Owner</ui.Badge>}
          {!has_seat && <ui.Badge tone="warning">No seat</ui.Badge>}
        </p>
      </ui.Td>
      <ui.Td>
        {isManaged ? (
          <ui.Select
            aria-label={`Role of ${email}`}
            className="w-26"
            value={role}
            onChoose={(role) => setRole.mutate({ id, role })}
            options={TEAM_ROLES}
            nameOf={(role) => TEAM_ROLE_NAMES[role]}
          />
        ) : (
          <ui.Badge tone={role === 'admin' ? 'accent' : 'neutral'}>{TEAM_ROLE_NAMES[role]}</ui.Badge>
        )}
      </ui.Td>
      <ui.Td className="whitespace-nowrap text-muted max-sm:hidden">
        <ui.TimeAgo at={last_active_at} />
      </ui.Td>
      <ui.Td className="text-right">
        {isManaged && (
          <ui.IconButton label={`Remove ${email}`} icon={UserMinus} onClick={() => setRemoving(true)} />
        )}
        {isRemoving && (
          <ui.ConfirmDialog
            title={`Remove ${email}?`}
            description="They lose the team's projects at once. Their account, and what they did here, stay."
            action="Remove"
            busy={remove.isPending}
            onConfirm={() => remove.mutate({ id })}
            onClose={() => setRemoving(false)}
          />
        )}
      </ui.Td>
    </ui.Row>
  );
}

function InvitationRow({ id, email, role, expires_at }: Invitation): ReactNode {
  const revoke = useAction('revokeInvitation', {
    refreshes: TEAM_CALLS,
    failure: 'Failed to withdraw the invitation',
  });
  const whom = email ?? 'Anyone with the link';
  const { ask, confirmation } = ui.useConfirmation();
  const question = {
    title: 'Withdraw the invitation?',
    description: `The link that ${email ?? 'someone'} was given stops working for good.`,
    action: 'Withdraw',
  };
  return (
    <ui.Row className={STACKED}>
      <ui.Td className="text-muted max-md:hidden">Invited</ui.Td>
      <ui.Td className="wrap-anywhere col-span-2 text-muted">{whom}</ui.Td>
      <ui.Td>
        <ui.Badge>{TEAM_ROLE_NAMES[role]}</ui.Badge>
      </ui.Td>
      <ui.Td className="whitespace-nowrap text-muted max-sm:hidden">
        Expires <ui.TimeAgo at={expires_at} />
      </ui.Td>
      <ui.Td className="text-right">
        <ui.IconButton
          label={`Withdraw the invitation: ${whom}`}
          icon={X}
          onClick={() => ask(question, () => revoke.mutate({ id }))}
        />
        {confirmation}
      </ui.Td>
    </ui.Row>
  );
}

export function MembersTable({ team, isAdmin }: { team: Team; isAdmin: boolean }): ReactNode {
  return (
    <ui.Table
      label="Team members"
      className="max-sm:table-fixed max-sm:[&_thead]:hidden"
      columns={[
        ['Name', 'max-md:hidden'],
        'Email',
        'Role',
        ['Last Active', 'max-sm:hidden'],
        ['Actions', 'text-right'],
      ]}
    >
      {team.members.map((member) => (
        <MemberRow
          key={member.id}
          member={member}
          isManaged={isAdmin && !member.is_owner && member.id !== team.you.id}
        />
      ))}
      {team.invitations.map((invitation) => (
        <InvitationRow key={invitation.id} {...invitation} />
      ))}
    </ui.Table>
  );
}
