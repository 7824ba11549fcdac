import type { ReactNode } from 'react';
import { ENROLMENT } from '../../../core/shared/contracts/index.js';
import { Button } from '../../components/button.js';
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
          <Button variant="primary" onClick={() => onEnrolling(true)}>
            Set up two-factor
          </Button>
          <Button onClick={signOut}>Logout</Button>
        </div>
      </AuthCard>
      {isEnrolling && <EnrolDialog onClose={() => onEnrolling(false)} />}
    </AuthLayout>
  );
}
