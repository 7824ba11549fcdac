import { type ReactNode, useEffect, useRef, useState } from 'react';
import { useLocation, useNavigate, useParams } from 'react-router-dom';
import { call } from '../../api/client.js';
import * as ui from '../../components/index.js';
import { messageOf } from '../../support/errors.js';
import { onFields } from '../../support/forms.js';
import { toast } from '../../support/toast.js';
import { AuthCard, AuthLayout } from '../auth/auth-layout.js';
import { safePath } from '../auth/next-path.js';
import { lastSsoAttempt, type SsoAttempt } from '../auth/sso-redirect.js';
import { useSignIn } from '../auth/use-sign-in.js';

function SsoCallback({ ssoAttempt: { secret, purpose, next } }: { ssoAttempt: SsoAttempt }): ReactNode {
  const { provider = '' } = useParams();
  const { search, pathname } = useLocation();
  const navigate = useNavigate();
  const [arrival] = useState({ provider, secret, query: search });
  const entry = useSignIn(
    ({ code }: { code?: string }): Promise<unknown> =>
      purpose === 'link'
        ? call('finishIdentityLink', arrival)
        : call('finishSso', { ...arrival, code, cookies: true }),
    {
      onEntered() {
        toast({ title: purpose === 'link' ? 'Identity linked' : 'Login Successful' });
        void navigate(safePath(next) ?? '/', { replace: true });
      },
    },
  );
  // The provider's code works once, and has no place in the browser's history.
  const hasBegun = useRef(false);
  useEffect(() => {
    if (hasBegun.current) return;
    hasBegun.current = true;
    entry.attempt({});
    void navigate(pathname, { replace: true });
  });

  if (entry.needsCode) {
    return (
      <AuthCard title="One more step" text="Your account has two-factor sign-in.">
        <form
          className="flex flex-col gap-4"
          onSubmit={onFields((field) => entry.attempt({ code: field('code') }))}
        >
          <ui.CodeField autoFocus />
          <ui.FormError error={entry.error} />
          <ui.Button type="submit" variant="primary" busy={entry.isPending}>
            Login
          </ui.Button>
        </form>
      </AuthCard>
    );
  }
  return entry.error ? (
    <Failure text={messageOf(entry.error)} back={purpose === 'link' ? '/account' : '/auth'} />
  ) : (
    <ui.LoadingScreen text="Signing you in..." />
  );
}

function Failure({ text, back }: { text: string; back: string }): ReactNode {
  return (
    <AuthCard title="Login Failed" text={text}>
      <ui.ButtonLink to={back}>Go back</ui.ButtonLink>
    </AuthCard>
  );
}

export default function SsoCallbackPage(): ReactNode {
  const [ssoAttempt] = useState(lastSsoAttempt);
  return (
    <AuthLayout>
      {ssoAttempt ? (
        <SsoCallback ssoAttempt={ssoAttempt} />
      ) : (
        <Failure text="This sign-in was not begun in this tab. Start again." back="/auth" />
      )}
    </AuthLayout>
  );
}
