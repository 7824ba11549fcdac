import { lazy, type ReactNode, useState } from 'react';
import { useLocation } from 'react-router-dom';
import { useSession } from '../session/session.js';

const MaintenancePage = lazy(() => import('../features/interstitials/maintenance-page.js'));
const EnrolmentPage = lazy(() => import('../features/interstitials/enrolment-page.js'));

/** Shows the maintenance or two-factor enrolment page instead of any page but the sign-in. */
export function Interstitials({ children }: { children: ReactNode }): ReactNode {
  const { site, account } = useSession();
  const { pathname } = useLocation();
  // The page stays open after enrolment, until the user has read the recovery codes.
  const [isEnrolling, setEnrolling] = useState(false);
  if (pathname === '/auth' || pathname.startsWith('/sso/')) return children;
  if (site?.maintenance_mode && account?.role !== 'admin') return <MaintenancePage />;
  if (account && (site?.must_enrol || isEnrolling))
    return <EnrolmentPage isEnrolling={isEnrolling} onEnrolling={setEnrolling} />;
  return children;
}
