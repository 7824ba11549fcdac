import { type ReactNode, useEffect } from 'react';
import { useNavigate } from 'react-router-dom';
import { call } from '../../api/client.js';
import * as ui from '../../components/index.js';
import { onFields } from '../../support/forms.js';
import { toast } from '../../support/toast.js';
import { AuthCard, TextButton } from './auth-layout.js';
import type { OneTimeLink } from './one-time-link.js';
import { useSignIn } from './use-sign-in.js';

interface LinkFormProps {
  link: OneTimeLink;
  minLength: number;
  onGiveUp: () => void;
}

/** Redeems a link: at once if it only signs in, and with a new password if it recovers an account. */
export function LinkForm({ link, minLength, onGiveUp }: LinkFormProps): ReactNode {
  const navigate = useNavigate();
  const isRecovery = link.kind === 'recover';
  const { attempt, isPending, needsCode, error } = useSignIn(
    (input: { password?: string; code?: string; unlink_sso?: boolean }) =>
      call('redeemLink', { ...input, token: link.token, cookies: true }),
    {
      onEntered: ({ notices = [] }) => {
        const text = ['You are signed in.', ...notices].join(' ');
        if (isRecovery)
          toast({ title: 'Password Set', text, shownMs: notices.length > 0 ? Infinity : undefined });
        void navigate(link.next ?? '/dashboard', { replace: true });
      },
    },
  );

  useEffect(() => {
    if (isRecovery) return undefined;
    // A link works once. The attempt is deferred, so that it is not repeated when React runs an effect twice.
    const timer = setTimeout(() => attempt({}));
    return () => clearTimeout(timer);
  }, [isRecovery, attempt]);

  const other = <TextButton onClick={onGiveUp}>Go to sign-in</TextButton>;
  if (!isRecovery && !needsCode) {
    if (!error) return <ui.LoadingScreen text="Logging in..." />;
    return <AuthCard title="This link did not work" text={error.message} other={other} />;
  }
  const submit = onFields((field) =>
    attempt({
      password: field('password') || undefined,
      code: field('code') || undefined,
      unlink_sso: field('unlink') !== '',
    }),
  );
  return (
    <AuthCard
      title={isRecovery ? 'Choose a new password' : 'One more step'}
      text={
        isRecovery
          ? 'You will be signed in with it. Any other sessions and API tokens of the account end.'
          : 'This account has two-factor sign-in.'
      }
      other={other}
    >
      <form className="flex flex-col gap-4" onSubmit={submit}>
        {isRecovery && <ui.NewPasswordField label="New password" minLength={minLength} />}
        {isRecovery && (
          <ui.Checkbox
            name="unlink"
            label="Also unlink single sign-on"
            hint="If someone else may have had your account."
          />
        )}
        {needsCode && <ui.CodeField autoFocus />}
        <ui.FormError error={error} />
        <ui.Button type="submit" variant="primary" busy={isPending}>
          {isRecovery ? 'Set password' : 'Login'}
        </ui.Button>
      </form>
    </AuthCard>
  );
}
