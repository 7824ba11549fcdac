import { type ReactNode, useState } from 'react';
import { plural } from '../../../core/shared/catalogue/units.js';
import * as ui from '../../components/index.js';
import { useSignedIn } from '../../session/guards.js';
import { EnrolDialog, RemoveDialog, RenewCodesDialog } from './two-factor-dialogs.js';

export function TwoFactorCard(): ReactNode {
  const { account } = useSignedIn();
  const [isEnrolling, setEnrolling] = useState(false);
  const [removedId, setRemovedId] = useState<string>();
  const [renewedId, setRenewedId] = useState<string>();
  const [factor] = account.factors;
  return (
    <ui.Card
      title="Two-factor sign-in"
      description="Asks for a code from an authenticator app after your password."
      actions={<ui.Badge tone={factor ? 'success' : 'neutral'}>{factor ? 'On' : 'Off'}</ui.Badge>}
    >
      <div className="flex flex-wrap items-center gap-3 text-muted text-sm">
        {factor ? (
          <>
            <ui.Button onClick={() => setRemovedId(factor.id)}>Turn off two-factor</ui.Button>
            <ui.Button onClick={() => setRenewedId(factor.id)}>New recovery codes</ui.Button>
          </>
        ) : (
          <ui.Button disabled={!account.has_password} onClick={() => setEnrolling(true)}>
            Set up two-factor
          </ui.Button>
        )}
        {factor && `${plural(account.recovery_codes_left, 'recovery code')} left`}
        {!account.has_password && 'Set a password first.'}
      </div>
      {isEnrolling && <EnrolDialog onClose={() => setEnrolling(false)} />}
      {renewedId && <RenewCodesDialog factorId={renewedId} onClose={() => setRenewedId(undefined)} />}
      {removedId && <RemoveDialog factorId={removedId} onClose={() => setRemovedId(undefined)} />}
    </ui.Card>
  );
}
