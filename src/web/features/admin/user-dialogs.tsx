import type { ReactNode } from 'react';
import { ROLES, type Role, TIERS, type Tier } from '../../../core/shared/contracts/index.js';
import { useAction } from '../../api/hooks.js';
import * as ui from '../../components/index.js';
import { formatDateTime } from '../../support/format.js';

interface LinkDialogProps {
  email: string;
  issued: { link: string; expires_at: string };
  onClose: () => void;
}

export function LinkDialog({ email, issued, onClose }: LinkDialogProps): ReactNode {
  return (
    <ui.SecretDialog
      title={`Send this link to ${email}`}
      description={`Whoever opens it sets the account's password. It works once, until ${formatDateTime(issued.expires_at)}, and replaces any earlier link.`}
      secret={issued.link}
      onClose={onClose}
    />
  );
}

export function NewUserDialog({ onClose }: { onClose: () => void }): ReactNode {
  const create = useAction('createUser', { refreshes: ['listUsers'] });
  if (create.data)
    return <LinkDialog email={create.variables.email} issued={create.data} onClose={onClose} />;
  return (
    <ui.FormDialog
      title="Add a user"
      description="You get a link with which they choose a password."
      submit="Create account"
      action={create}
      onSubmit={(field) =>
        create.mutate({
          email: field('email'),
          full_name: field('name'),
          role: field('role') as Role,
          tier: field('tier') as Tier,
        })
      }
      onClose={onClose}
    >
      <ui.InputField label="Email" name="email" type="email" required autoComplete="off" />
      <ui.InputField label="Full name" hint="Optional" name="name" maxLength={100} autoComplete="off" />
      <div className="grid grid-cols-2 gap-4">
        <ui.SelectField label="Role" name="role" options={ROLES} />
        <ui.SelectField label="Tier" name="tier" options={TIERS} />
      </div>
    </ui.FormDialog>
  );
}
