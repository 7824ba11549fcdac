import { type ReactNode, useEffect, useState } from 'react';
import { useLocation, useNavigate } from 'react-router-dom';
import { TEAM_ROLE_NAMES } from '../../../core/shared/catalogue/index.js';
import type { Account, ResponseOf } from '../../../core/shared/contracts/index.js';
import { useAction, useCall } from '../../api/hooks.js';
import * as ui from '../../components/index.js';
import { type Site, useSession } from '../../session/session.js';
import { messageOf } from '../../support/errors.js';
import { toast } from '../../support/toast.js';
import { AuthCard, AuthLayout, TextButton } from '../auth/auth-layout.js';
import { SignUpForm } from '../auth/sign-up-form.js';
import { rememberProject } from '../projects/remembered-project.js';

const KEY = 'parapet-invitation';

/** The token is removed from the URL at once, and kept in this tab until the user has signed in. */
function useInvitationToken(): string {
  const { hash, pathname } = useLocation();
  const navigate = useNavigate();
  const arrived = new URLSearchParams(hash.slice(1)).get('invite');
  useEffect(() => {
    if (!arrived) return;
    sessionStorage.setItem(KEY, arrived);
    void navigate(pathname, { replace: true });
  }, [arrived, pathname, navigate]);
  return arrived ?? sessionStorage.getItem(KEY) ?? '';
}

function Accept({ token, account }: { token: string; account: Account }): ReactNode {
  const navigate = useNavigate();
  const { signOut } = useSession();
  const accept = useAction('acceptInvitation', {
    refreshes: ['listProjects'],
    onSuccess({ name, projects: [first] }) {
      sessionStorage.removeItem(KEY);
      if (first) rememberProject(account.id, first.id);
      toast({ title: `You have joined ${name}` });
      void navigate('/dashboard');
    },
  });
  return (
    <div className="flex flex-col gap-4">
      <ui.FormError error={accept.error} />
      <ui.Button variant="primary" busy={accept.isPending} onClick={() => accept.mutate({ token })}>
        Join the Team
      </ui.Button>
      <p className="wrap-anywhere text-center text-muted text-sm">
        As {account.email ?? 'the owner'}. <TextButton onClick={signOut}>Logout</TextButton>
      </p>
    </div>
  );
}

interface InvitationCardProps {
  token: string;
  invitation: ResponseOf<'readInvitation'>;
  site: Site;
}

function InvitationCard({ token, invitation, site }: InvitationCardProps): ReactNode {
  const { account } = useSession();
  const navigate = useNavigate();
  const [isSigningUp, setSigningUp] = useState(false);
  const { team, invited_by, role, email, can_sign_up } = invitation;
  const signIn = (): void => void navigate('/auth', { state: { next: '/join' } });
  if (isSigningUp && !account)
    return <SignUpForm site={site} next="/join" invitation={{ token, email }} onSignIn={signIn} />;
  return (
    <AuthCard
      title={`Join ${team}`}
      text={`${invited_by} invites ${email ?? 'you'} as an ${TEAM_ROLE_NAMES[role]}.`}
    >
      {account ? (
        <Accept token={token} account={account} />
      ) : (
        <div className="flex flex-col gap-2">
          <ui.Button variant="primary" onClick={signIn}>
            Sign in to accept
          </ui.Button>
          {can_sign_up && <ui.Button onClick={() => setSigningUp(true)}>Create an account</ui.Button>}
        </div>
      )}
    </AuthCard>
  );
}

export default function JoinPage(): ReactNode {
  const token = useInvitationToken();
  const { site } = useSession();
  const { data, error } = useCall(
    'readInvitation',
    { token },
    // Accepting it uses it up.
    { enabled: token !== '', staleTime: 'static' },
  );
  const problem = token ? error && messageOf(error) : 'Open the whole link that you were given.';
  return (
    <AuthLayout>
      {problem ? (
        <AuthCard title="No such invitation" text={problem} />
      ) : data && site ? (
        <InvitationCard token={token} invitation={data} site={site} />
      ) : (
        <ui.LoadingScreen />
      )}
    </AuthLayout>
  );
}
