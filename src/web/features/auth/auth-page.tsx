import { type ReactNode, useState } from 'react';
import { Navigate, useLocation } from 'react-router-dom';
import { MESSAGES } from '../../../core/shared/contracts/index.js';
import * as ui from '../../components/index.js';
import { useSession } from '../../session/session.js';
import { AuthLayout } from './auth-layout.js';
import { ForgotForm } from './forgot-form.js';
import { LinkForm } from './link-form.js';
import { safePath } from './next-path.js';
import { useOneTimeLink } from './one-time-link.js';
import { SignInForm } from './sign-in-form.js';
import { SignUpForm } from './sign-up-form.js';

type Form = 'sign-in' | 'sign-up' | 'forgot';

/** What a link to this page may carry as its state. */
export interface AuthState {
  form?: Form;
  next?: string;
  /** The router state to pass to that page. */
  nextState?: unknown;
}

function AuthForms(): ReactNode {
  const { site, account, error, ending, reload } = useSession();
  const state: AuthState = useLocation().state ?? {};
  const [link, dropLink] = useOneTimeLink();
  const [form, setForm] = useState(state.form);
  const next = safePath(state.next) ?? '/';
  const toSignIn = (): void => setForm('sign-in');

  if (error) return <ui.ErrorState title="Could not reach the server" error={error} onRetry={reload} />;
  if (!site) return <ui.LoadingScreen />;
  if (link)
    return <LinkForm key={link.token} link={link} minLength={site.password_min_length} onGiveUp={dropLink} />;
  if (account) return <Navigate to={next} state={state.nextState} replace />;
  if (form === 'forgot') return <ForgotForm sendsMail={site.sends_mail} onSignIn={toSignIn} />;
  if (form === 'sign-up' && site.registration_enabled)
    return <SignUpForm site={site} next={next} onSignIn={toSignIn} />;
  return (
    <>
      {ending === 'expired' && (
        <ui.Alert tone="warning" title={MESSAGES.sessionExpired.title}>
          {MESSAGES.sessionExpired.text}
        </ui.Alert>
      )}
      <SignInForm
        next={next}
        onSignUp={site.registration_enabled ? () => setForm('sign-up') : undefined}
        onForgot={() => setForm('forgot')}
      />
    </>
  );
}

export default function AuthPage(): ReactNode {
  return (
    <AuthLayout>
      <AuthForms />
    </AuthLayout>
  );
}
