import type { ReactNode } from 'react';
import { useAction } from '../../api/hooks.js';
import * as ui from '../../components/index.js';
import { useSignedIn } from '../../session/guards.js';
import { onFields } from '../../support/forms.js';
import { toast } from '../../support/toast.js';

export function PasswordCard(): ReactNode {
  const { account, site } = useSignedIn();
  const save = useAction('updateAccount', {
    refreshes: ['getAccount', 'listSessions'],
    onSuccess: () => toast({ title: 'Password Saved', text: 'Your other sessions have ended.' }),
  });
  const submit = onFields((field, form) =>
    save.mutate(
      {
        email: field('email') || undefined,
        password: field('password'),
        current_password: field('current') || undefined,
      },
      { onSuccess: () => form.reset() },
    ),
  );
  return (
    <ui.Card title="Password" description="A new password ends your other sessions.">
      <form className="flex flex-col gap-4" onSubmit={submit}>
        <div className="grid gap-4 sm:grid-cols-2">
          {account.email === null && (
            <ui.InputField
              label="Email to sign in with"
              name="email"
              type="email"
              autoComplete="username"
              required
            />
          )}
          {account.has_password && <ui.PasswordField name="current" label="Current password" />}
          <ui.NewPasswordField label="New password" minLength={site.password_min_length} />
        </div>
        <ui.FormError error={save.error} />
        <ui.Button type="submit" busy={save.isPending} className="self-start">
          {account.has_password ? 'Change password' : 'Set password'}
        </ui.Button>
      </form>
    </ui.Card>
  );
}
