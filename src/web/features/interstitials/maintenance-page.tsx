import { RotateCw } from 'lucide-react';
import type { ReactNode } from 'react';
import { useLocation } from 'react-router-dom';
import { MAINTENANCE } from '../../../core/shared/contracts/index.js';
import * as ui from '../../components/index.js';
import { useSession } from '../../session/session.js';
import { AuthCard, AuthLayout } from '../auth/auth-layout.js';

export default function MaintenancePage(): ReactNode {
  const { account, reload, signOut } = useSession();
  const { pathname, search } = useLocation();
  return (
    <AuthLayout>
      <AuthCard {...MAINTENANCE}>
        <div className="flex flex-wrap gap-2">
          <ui.Button variant="primary" icon={RotateCw} onClick={reload}>
            Try again
          </ui.Button>
          {account ? (
            <ui.Button onClick={signOut}>Logout</ui.Button>
          ) : (
            <ui.ButtonLink to="/auth" state={{ next: pathname + search }}>
              Admin sign-in
            </ui.ButtonLink>
          )}
        </div>
      </AuthCard>
    </AuthLayout>
  );
}
