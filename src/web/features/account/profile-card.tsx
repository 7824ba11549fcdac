import type { ReactNode } from 'react';
import { useAction } from '../../api/hooks.js';
import * as ui from '../../components/index.js';
import { useSignedIn } from '../../session/guards.js';
import { onFields } from '../../support/forms.js';
import { toast } from '../../support/toast.js';

export function ProfileCard(): ReactNode {
  const { account } = useSignedIn();
  const draft = ui.useKeptDraft({ label: 'Your profile', path: '/account' });
  const [email, setEmail] = draft.field('email', account.email ?? '');
  const canChangeEmail = account.role === 'admin';
  const isNewEmail = canChangeEmail && email.toLowerCase() !== (account.email ?? '');
  const save = useAction('updateAccount', {
    refreshes: ['getAccount'],
    onSuccess() {
      draft.markSaved();
      toast({ title: 'Profile Saved' });
    },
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
      <ui.DraftForm draft={draft} className="flex flex-col gap-4" onSubmit={submit}>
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
        {/* The account's own password is not kept in the draft. */}
        <ui.DraftContext value={undefined}>
          {isNewEmail && account.has_password && (
            <ui.PasswordField name="confirmation" label="Your password" />
          )}
        </ui.DraftContext>
        <ui.FormError error={save.error} />
        <div className="flex flex-wrap items-center gap-2">
          <ui.Button type="submit" busy={save.isPending}>
            Save profile
          </ui.Button>
          <ui.Unsaved draft={draft} />
        </div>
      </ui.DraftForm>
    </ui.Card>
  );
}
