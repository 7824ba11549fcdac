import type { ReactNode } from 'react';
import { type CallName, ROLES, TIERS, type User } from '../../../core/shared/contracts/index.js';
import { useAction } from '../../api/hooks.js';
import * as ui from '../../components/index.js';
import { useSignedIn } from '../../session/guards.js';
import { formatDate } from '../../support/format.js';
import { toast } from '../../support/toast.js';
import { UserActions } from './user-actions.js';

export function UserRow({ user }: { user: User }): ReactNode {
  const name = user.email ?? 'owner';
  const refreshes: CallName[] = ['listUsers', 'getAccount'];
  const setRole = useAction('updateUser', {
    refreshes,
    failure: 'Failed to update user role',
    onSuccess: ({ role }) => toast({ title: `User role updated to ${role}`, text: name }),
  });
  const setTier = useAction('updateUser', {
    refreshes,
    failure: 'Failed to update subscription',
    onSuccess: ({ subscription_tier }) =>
      toast({ title: `Subscription updated to ${subscription_tier}`, text: name }),
  });
  const { ask, confirmation } = ui.useConfirmation();
  const isSelf = useSignedIn().account.id === user.id;
  const chooseRole = (role: User['role']): void => {
    const change = (): void => setRole.mutate({ user: user.id, role });
    const description = 'You lose the Admin Panel at once, and cannot undo this here.';
    if (isSelf) ask({ title: 'Stop being an admin?', description, action: `Become a ${role}` }, change);
    else change();
  };
  return (
    <ui.Row className="grid-cols-[1fr_1fr_auto] items-center gap-2 max-sm:grid max-sm:px-4 max-sm:py-3 max-sm:*:p-0">
      <ui.Td className="col-span-3 min-w-0">
        <div className="flex items-center gap-2">
          <span className="max-w-72 truncate font-medium">{name}</span>
          {user.is_owner && <ui.Badge tone="accent">Owner</ui.Badge>}
          {!user.email_confirmed && <ui.Badge tone="warning">Unconfirmed</ui.Badge>}
          {user.factors.length > 0 && <ui.Badge tone="success">Two-factor</ui.Badge>}
        </div>
        <div className="max-w-72 truncate text-muted text-xs">{user.full_name}</div>
      </ui.Td>
      <ui.Td>
        <ui.Select
          aria-label={`Role of ${name}`}
          className="sm:w-32"
          value={setRole.isPending ? setRole.variables.role : user.role}
          onChoose={chooseRole}
          options={ROLES}
        />
        {confirmation}
      </ui.Td>
      <ui.Td>
        <ui.Select
          aria-label={`Tier of ${name}`}
          className="sm:w-34"
          value={setTier.isPending ? setTier.variables.tier : user.subscription_tier}
          onChoose={(tier) => setTier.mutate({ user: user.id, tier })}
          options={TIERS}
        />
      </ui.Td>
      <ui.Td className="whitespace-nowrap text-muted max-sm:hidden">{formatDate(user.created_at)}</ui.Td>
      <ui.Td className="text-muted max-lg:hidden">
        {user.last_sign_in_at ? <ui.TimeAgo at={user.last_sign_in_at} /> : 'Never'}
      </ui.Td>
      <ui.Td className="min-w-8 text-right">
        {!user.is_owner && <UserActions user={user} name={name} />}
      </ui.Td>
    </ui.Row>
  );
}
