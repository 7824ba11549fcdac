import type { ReactNode } from 'react';
import { useAction } from '../../api/hooks.js';
import * as ui from '../../components/index.js';
import { onFields } from '../../support/forms.js';
import { AuthCard, TextButton } from './auth-layout.js';

export function ForgotForm({ sendsMail, onSignIn }: { sendsMail: boolean; onSignIn: () => void }): ReactNode {
  const recover = useAction('recover');
  const other = <TextButton onClick={onSignIn}>Back to sign-in</TextButton>;
  if (!sendsMail) {
    const text =
      'This server sends no e-mail. Ask an admin for a recovery link, which lets you set a new password.';
    return <AuthCard title="Reset your password" text={text} other={other} />;
  }
  if (recover.isSuccess) {
    const text = `If ${recover.variables.email} has an account, a link that sets a new password is on its way.`;
    return <AuthCard title="Check your e-mail" text={text} other={other} />;
  }
  return (
    <AuthCard title="Reset your password" text="We will send you a link that sets a new one." other={other}>
      <form
        className="flex flex-col gap-4"
        onSubmit={onFields((field) => recover.mutate({ email: field('email') }))}
      >
        <ui.EmailField />
        <ui.FormError error={recover.error} />
        <ui.Button type="submit" variant="primary" busy={recover.isPending}>
          Send recovery link
        </ui.Button>
      </form>
    </AuthCard>
  );
}
