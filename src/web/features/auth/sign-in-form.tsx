import { type ReactNode, use } from 'react';
import type { InputOf } from '../../../core/shared/contracts/index.js';
import { call } from '../../api/client.js';
import * as ui from '../../components/index.js';
import { onFields } from '../../support/forms.js';
import { toast, toastError } from '../../support/toast.js';
import { AuthCard, TextButton } from './auth-layout.js';
import { SsoButtons } from './sso-buttons.js';
import { useSignIn } from './use-sign-in.js';

function welcomeBack(siteName: string): void {
  toast({ title: 'Login Successful', text: `Welcome back to ${siteName}!` });
}

interface SignInProps {
  /** Left out where sign-up is off. */
  onSignUp?: () => void;
  onForgot: () => void;
  next: string;
}

export function SignInForm({ onSignUp, onForgot, next }: SignInProps): ReactNode {
  const siteName = use(ui.SiteName);
  const entry = useSignIn((input: InputOf<'signIn'>) => call('signIn', { ...input, cookies: true }), {
    onEntered: () => welcomeBack(siteName),
    onFailed: (error) => toastError('Login Failed', error),
  });
  const submit = onFields((field) =>
    entry.attempt({ email: field('email'), password: field('password'), code: field('code') || undefined }),
  );
  const other = onSignUp ? (
    <>
      New here? <TextButton onClick={onSignUp}>Create an account</TextButton>
    </>
  ) : (
    'Accounts on this server are made by an admin.'
  );
  return (
    <AuthCard title={`Sign in to ${siteName}`} text="Your scans and findings are waiting." other={other}>
      <form className="flex flex-col gap-4" onSubmit={submit}>
        <ui.EmailField />
        <ui.PasswordField />
        {entry.needsCode && <ui.CodeField autoFocus />}
        <ui.Button type="submit" variant="primary" busy={entry.isPending} className="mt-1">
          {entry.isPending ? 'Logging in...' : 'Login'}
        </ui.Button>
        <SsoButtons next={next} />
        <p className="text-center text-sm">
          <TextButton onClick={onForgot}>Forgot your password?</TextButton>
        </p>
      </form>
    </AuthCard>
  );
}
