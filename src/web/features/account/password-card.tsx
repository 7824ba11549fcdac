import type { ReactNode } from 'react';
import { useAction } from '../../api/hooks.js';
import { FormError } from '../../components/alert.js';
import { Button } from '../../components/button.js';
import { Card } from '../../components/card.js';
import { NewPasswordField, PasswordField } from '../../components/credential-fields.js';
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
      { password: field('password'), current_password: field('current') || undefined },
      { onSuccess: () => form.reset() },
    ),
  );
  return (
    <Card title="Password" description="A new password ends your other sessions.">
      <form className="flex flex-col gap-4" onSubmit={submit}>
        <div className="grid gap-4 sm:grid-cols-2">
          {account.has_password && <PasswordField name="current" label="Current password" />}
          <NewPasswordField label="New password" minLength={site.password_min_length} />
        </div>
        <FormError error={save.error} />
        <Button type="submit" busy={save.isPending} className="self-start">
          {account.has_password ? 'Change password' : 'Set password'}
        </Button>
      </form>
    </Card>
  );
}
