import { ShieldX } from 'lucide-react';
import type { ReactNode } from 'react';
import { Navigate, useLocation, useNavigate } from 'react-router-dom';
import type { Account } from '../../core/shared/contracts/index.js';
import * as ui from '../components/index.js';
import { requiredContext } from '../support/context.js';
import { type Site, useSession } from './session.js';

const [SignedInContext, useSignedIn] = requiredContext<{ account: Account; site: Site }>('An account');

export { useSignedIn };

const LOADING_TEXTS: Record<string, string> = {
  '/dashboard': 'Loading your dashboard...',
  '/admin': 'Verifying admin access...',
};

export function RouteLoading(): ReactNode {
  return <ui.LoadingScreen text={LOADING_TEXTS[useLocation().pathname]} />;
}

export function RequireAccount({ children }: { children: ReactNode }): ReactNode {
  const { account, site, isLoading, error, ending, reload } = useSession();
  const { pathname, search } = useLocation();
  if (isLoading) return <RouteLoading />;
  if (error) return <ui.ErrorState title="Could not check your session" error={error} onRetry={reload} />;
  if (account && site) return <SignedInContext value={{ account, site }}>{children}</SignedInContext>;
  return <Navigate to="/auth" replace state={ending === 'signed-out' ? null : { next: pathname + search }} />;
}

function AccessDenied(): ReactNode {
  const navigate = useNavigate();
  ui.useTitle('Access Denied');
  const goBack = (): void => void (history.length > 1 ? navigate(-1) : navigate('/dashboard'));
  return (
    <div className="pt-24">
      <ui.EmptyState
        icon={ShieldX}
        tone="danger"
        title="Access Denied"
        text="You don't have administrator privileges to access this area."
      >
        <ui.Button onClick={goBack}>Go back</ui.Button>
      </ui.EmptyState>
    </div>
  );
}

export function RequireAdmin({ children }: { children: ReactNode }): ReactNode {
  return useSignedIn().account.role === 'admin' ? children : <AccessDenied />;
}
