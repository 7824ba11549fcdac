import { UserMinus, X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { TEAM_ROLE_NAMES, TEAM_ROLES } from '../../../core/shared/catalogue/index.js';
import type { Invitation, Team, TeamMember } from '../../../core/shared/contracts/index.js';
import { useAction } from '../../api/hooks.js';
import { Badge } from '../../components/badge.js';
import { IconButton } from '../../components/button.js';
import { ConfirmDialog } from '../../components/dialog.js';
import { Select } from '../../components/field.js';
import { Row, Table, Td } from '../../components/table.js';
import { TimeAgo } from '../../components/time.js';
import { toast } from '../../support/toast.js';
import { TEAM_CALLS } from './calls.js';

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
    <Row>
      <Td className="max-w-48 truncate font-medium max-md:hidden">{full_name || '–'}</Td>
      <Td className="w-full max-w-0">
        <p className="flex items-center gap-2">
          <span className="truncate">{email}</span>
          {is_owner && <Badge>Owner</Badge>}
          {!has_seat && <Badge tone="warning">No seat</Badge>}
        </p>
      </Td>
      <Td className="max-sm:px-0">
        {isManaged ? (
          <Select
            aria-label={`Role of ${email}`}
            className="w-26"
            value={role}
            onChoose={(role) => setRole.mutate({ id, role })}
            options={TEAM_ROLES}
            nameOf={(role) => TEAM_ROLE_NAMES[role]}
          />
        ) : (
          <Badge tone={role === 'admin' ? 'accent' : 'neutral'}>{TEAM_ROLE_NAMES[role]}</Badge>
        )}
      </Td>
      <Td className="text-muted max-sm:hidden">
        <TimeAgo at={last_active_at} />
      </Td>
      <Td className="text-right">
        {isManaged && (
          <IconButton label={`Remove ${email}`} icon={UserMinus} onClick={() => setRemoving(true)} />
        )}
        {isRemoving && (
          <ConfirmDialog
            title={`Remove ${email}?`}
            description="They lose the team's projects at once. Their account, and what they did here, stay."
            action="Remove"
            busy={remove.isPending}
            onConfirm={() => remove.mutate({ id })}
            onClose={() => setRemoving(false)}
          />
        )}
      </Td>
    </Row>
  );
}

function InvitationRow({ id, email, role, expires_at }: Invitation): ReactNode {
  const revoke = useAction('revokeInvitation', {
    refreshes: TEAM_CALLS,
    failure: 'Failed to withdraw the invitation',
  });
  const whom = email ?? 'Anyone with the link';
  return (
    <Row>
      <Td className="text-muted max-md:hidden">Invited</Td>
      <Td className="max-w-0 truncate text-muted">{whom}</Td>
      <Td className="max-sm:px-0">
        <Badge>{TEAM_ROLE_NAMES[role]}</Badge>
      </Td>
      <Td className="whitespace-nowrap text-muted max-sm:hidden">
        Expires <TimeAgo at={expires_at} />
      </Td>
      <Td className="text-right">
        <IconButton
          label={`Withdraw the invitation: ${whom}`}
          icon={X}
          onClick={() => revoke.mutate({ id })}
        />
      </Td>
    </Row>
  );
}

export function MembersTable({ team, isAdmin }: { team: Team; isAdmin: boolean }): ReactNode {
  return (
    <Table
      label="Team members"
      columns={[
        ['Name', 'max-md:hidden'],
        'Email',
        ['Role', 'max-sm:px-0'],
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
    </Table>
  );
}
