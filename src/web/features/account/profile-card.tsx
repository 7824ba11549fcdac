import { type ReactNode, useState } from 'react';
import { useAction } from '../../api/hooks.js';
import * as ui from '../../components/index.js';
import { useSignedIn } from '../../session/guards.js';
import { onFields } from '../../support/forms.js';
import { toast } from '../../support/toast.js';

export function ProfileCard(): ReactNode {
  const { account } = useSignedIn();
  const [email, setEmail] = useState(account.email ?? '');
  const canChangeEmail = account.role === 'admin';
  const isNewEmail = canChangeEmail && email.toLowerCase() !== (account.email ?? '');
  const save = useAction('updateAccount', {
    refreshes: ['getAccount'],
    onSuccess: () => toast({ title: 'Profile Saved' }),
  });
  const submit = onFields((field) =>
    save.mutate({
      full_name: field('name'),
      email: isNewEmail ? email : undefined,
      current_password: field('confirmation') || undefined,
    }),
  );
  return (
    <ui.Card title="Profile">
      <form className="flex flex-col gap-4" onSubmit={submit}>
        <div className="grid gap-4 sm:grid-cols-2">
          <ui.Field label="Full name">
            <ui.Input name="name" maxLength={100} autoComplete="name" defaultValue={account.full_name} />
          </ui.Field>
          <ui.InputField
            label="Email"
            hint={canChangeEmail ? undefined : 'An admin can change it'}
            type="email"
            autoComplete="username"
            required={account.email !== null}
            disabled={!canChangeEmail}
            value={email}
            onChange={(event) => setEmail(event.target.value)}
          />
        </div>
        {isNewEmail && account.has_password && <ui.PasswordField name="confirmation" label="Your password" />}
        <ui.FormError error={save.error} />
        <ui.Button type="submit" busy={save.isPending} className="self-start">
          Save profile
        </ui.Button>
      </form>
    </ui.Card>
  );
}
