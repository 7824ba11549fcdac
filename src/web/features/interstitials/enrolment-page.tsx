import type { ReactNode } from 'react';
import { ENROLMENT } from '../../../core/shared/contracts/index.js';
import * as ui from '../../components/index.js';
import { useSession } from '../../session/session.js';
import { EnrolDialog } from '../account/two-factor-dialogs.js';
import { AuthCard, AuthLayout } from '../auth/auth-layout.js';

interface EnrolmentPageProps {
  isEnrolling: boolean;
  onEnrolling: (isEnrolling: boolean) => void;
}

export default function EnrolmentPage({ isEnrolling, onEnrolling }: EnrolmentPageProps): ReactNode {
  const { signOut } = useSession();
  return (
    <AuthLayout>
      <AuthCard
        title={ENROLMENT.title}
        text="This server asks for a code from an authenticator app after your password. Until you have set one up, your account and its API tokens can do nothing else."
      >
        <div className="flex flex-wrap gap-2">
          <ui.Button variant="primary" onClick={() => onEnrolling(true)}>
            Set up two-factor
          </ui.Button>
          <ui.Button onClick={signOut}>Logout</ui.Button>
        </div>
      </AuthCard>
      {isEnrolling && <EnrolDialog onClose={() => onEnrolling(false)} />}
    </AuthLayout>
  );
}
