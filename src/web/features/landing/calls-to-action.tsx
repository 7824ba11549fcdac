import { ArrowRight, Play } from 'lucide-react';
import { type ReactNode, useEffect, useEffectEvent } from 'react';
import { useLocation, useNavigate } from 'react-router-dom';
import * as ui from '../../components/index.js';
import { useSession } from '../../session/session.js';
import type { AuthState } from '../auth/auth-page.js';
import { usePracticeScan } from '../scan-start/use-practice-scan.js';

export const TO_SIGN_UP: AuthState = { form: 'sign-up', next: '/dashboard' };

// Kept in the history's state and not in the URL, so that no link from elsewhere can start a scan.
const WANTS_DEMO = 'wants-demo';

export function StartButton(): ReactNode {
  const { account } = useSession();
  const way = account ? { to: '/dashboard' } : { to: '/auth', state: TO_SIGN_UP };
  return (
    <ui.ButtonLink {...way} variant="primary" size="lg">
      {account ? 'Go to Dashboard' : 'Start scanning'}
      <ArrowRight />
    </ui.ButtonLink>
  );
}

export function DemoButton(): ReactNode {
  const { account, isLoading } = useSession();
  const { start, isPending } = usePracticeScan();
  const navigate = useNavigate();
  const isDue = useLocation().state === WANTS_DEMO && Boolean(account);
  const startOnReturn = useEffectEvent(() => {
    void navigate('/', { replace: true });
    start();
  });
  useEffect(() => {
    if (!isDue) return undefined;
    // The start is deferred, so that it is not repeated when React runs an effect twice.
    const timer = setTimeout(startOnReturn);
    return () => clearTimeout(timer);
  }, [isDue]);

  const signInFirst = (): void =>
    void navigate('/auth', { state: { nextState: WANTS_DEMO } satisfies AuthState });
  return (
    <ui.Button
      size="lg"
      icon={Play}
      disabled={isLoading}
      busy={isPending}
      onClick={account ? start : signInFirst}
    >
      Live demo
    </ui.Button>
  );
}
