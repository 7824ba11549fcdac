import { type ReactNode, useState } from 'react';
import { plural } from '../../../core/shared/catalogue/units.js';
import { Badge } from '../../components/badge.js';
import { Button } from '../../components/button.js';
import { Card } from '../../components/card.js';
import { useSignedIn } from '../../session/guards.js';
import { EnrolDialog, RemoveDialog } from './two-factor-dialogs.js';

export function TwoFactorCard(): ReactNode {
  const { account } = useSignedIn();
  const [isEnrolling, setEnrolling] = useState(false);
  const [removedId, setRemovedId] = useState<string>();
  const [factor] = account.factors;
  return (
    <Card
      title="Two-factor sign-in"
      description="Asks for a code from an authenticator app after your password."
      actions={<Badge tone={factor ? 'success' : 'neutral'}>{factor ? 'On' : 'Off'}</Badge>}
    >
      <div className="flex flex-wrap items-center gap-3 text-muted text-sm">
        {factor ? (
          <Button onClick={() => setRemovedId(factor.id)}>Turn off two-factor</Button>
        ) : (
          <Button disabled={!account.has_password} onClick={() => setEnrolling(true)}>
            Set up two-factor
          </Button>
        )}
        {factor && `${plural(account.recovery_codes_left, 'recovery code')} left`}
        {!account.has_password && 'Set a password first.'}
      </div>
      {isEnrolling && <EnrolDialog onClose={() => setEnrolling(false)} />}
      {removedId && <RemoveDialog factorId={removedId} onClose={() => setRemovedId(undefined)} />}
    </Card>
  );
}
