import { Ellipsis, Link2, MailCheck, ShieldOff, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { User } from '../../../core/shared/contracts/index.js';
import { useAction } from '../../api/hooks.js';
import * as ui from '../../components/index.js';
import { toast } from '../../support/toast.js';
import { LinkDialog } from './user-dialogs.js';

export function UserActions({ user, name }: { user: User; name: string }): ReactNode {
  const [asking, setAsking] = useState<'confirm' | 'reset' | 'delete'>();
  const close = (): void => setAsking(undefined);
  const issue = useAction('issueLink', { failure: 'Could not issue a link' });
  const reset = useAction('updateUser', {
    refreshes: ['listUsers', 'getAccount'],
    failure: 'Could not turn two-factor sign-in off',
    onSuccess: close,
  });
  const confirm = useAction('updateUser', {
    refreshes: ['listUsers'],
    failure: 'Could not confirm the address',
    onSuccess: close,
  });
  const remove = useAction('deleteUser', {
    refreshes: ['listUsers', 'listProjects'],
    failure: 'Failed to delete user',
    onSuccess: () => toast({ title: 'User deleted successfully', text: name }),
  });
  return (
    <>
      <ui.Menu trigger={<ui.IconButton label={`Actions for ${name}`} icon={Ellipsis} />}>
        <ui.MenuItem icon={Link2} onSelect={() => issue.mutate({ user: user.id })}>
          Issue a recovery link
        </ui.MenuItem>
        {!user.email_confirmed && (
          <ui.MenuItem icon={MailCheck} onSelect={() => setAsking('confirm')}>
            Confirm the address
          </ui.MenuItem>
        )}
        <ui.MenuItem
          icon={ShieldOff}
          disabled={user.factors.length === 0}
          onSelect={() => setAsking('reset')}
        >
          Turn off two-factor
        </ui.MenuItem>
        <ui.MenuItem icon={Trash2} danger onSelect={() => setAsking('delete')}>
          Delete
        </ui.MenuItem>
      </ui.Menu>
      {issue.data && <LinkDialog email={name} issued={issue.data} onClose={issue.reset} />}
      {asking === 'confirm' && (
        <ui.ConfirmDialog
          title={`Confirm ${name}?`}
          description="Anyone could have signed up with this address. Ask its holder whether they made the account, which can then be given projects and roles."
          action="Confirm"
          busy={confirm.isPending}
          onConfirm={() => confirm.mutate({ user: user.id, confirm_email: true })}
          onClose={close}
        />
      )}
      {asking === 'reset' && (
        <ui.ConfirmDialog
          title={`Turn off two-factor sign-in for ${name}?`}
          description="Their password alone will then sign them in."
          action="Turn off"
          busy={reset.isPending}
          onConfirm={() => reset.mutate({ user: user.id, reset_two_factor: true })}
          onClose={close}
        />
      )}
      {asking === 'delete' && (
        <ui.ConfirmDialog
          title={`Delete ${name}?`}
          description="Are you sure you want to delete this user? This action cannot be undone. This will permanently delete their account and all associated data."
          action="Delete account"
          busy={remove.isPending}
          onConfirm={() => remove.mutate({ user: user.id })}
          onClose={close}
        >
          <p className="text-muted text-sm">
            A project that others share goes to one of them. A team of theirs goes to its longest-serving
            member of the highest role, who gets their tier, so that nobody loses a seat. Their schedules and
            integrations there stop until someone saves them. The audit log and compliance snapshots stay.
          </p>
        </ui.ConfirmDialog>
      )}
    </>
  );
}
