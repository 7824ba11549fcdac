import { type ReactNode, use } from 'react';
import { useAction } from '../../api/hooks.js';
import * as ui from '../../components/index.js';
import { toast } from '../../support/toast.js';
import { QrCode } from './qr-code.js';

function CodesDialog({ codes, onClose }: { codes: string[]; onClose: () => void }): ReactNode {
  return (
    <ui.SecretDialog
      title="Save your recovery codes"
      description="Two-factor sign-in is on. Each code signs you in once without your authenticator. They are not shown again."
      secret={codes.join('\n')}
      fileName="recovery-codes.txt"
      onClose={onClose}
    />
  );
}

export function EnrolDialog({ onClose }: { onClose: () => void }): ReactNode {
  const enrol = useAction('enrolFactor');
  const verify = useAction('verifyFactor', { refreshes: ['getAccount'] });
  const siteName = use(ui.SiteName);
  if (verify.data) return <CodesDialog codes={verify.data.recovery_codes} onClose={onClose} />;
  if (enrol.data) {
    const { id, secret, uri } = enrol.data;
    return (
      <ui.FormDialog
        key="code"
        unsaved
        title={`Add ${siteName} to your authenticator`}
        description="Scan the picture, or type the key under it."
        submit="Turn on"
        action={verify}
        onSubmit={(field) => verify.mutate({ id, code: field('code') })}
        onClose={onClose}
      >
        <QrCode text={uri} label="The key, as a QR code" />
        <ui.CodeBlock text={secret} label="Copy the key" />
        <ui.CodeField hint="The six digits that the app now shows" autoFocus />
      </ui.FormDialog>
    );
  }
  return (
    <ui.FormDialog
      title="Set up two-factor sign-in"
      description="First, confirm that it is you."
      submit="Continue"
      action={enrol}
      onSubmit={(field) => enrol.mutate({ password: field('password') })}
      onClose={onClose}
    >
      <ui.PasswordField />
    </ui.FormDialog>
  );
}

interface FactorDialogProps {
  factorId: string;
  onClose: () => void;
}

export function RenewCodesDialog({ factorId, onClose }: FactorDialogProps): ReactNode {
  const renew = useAction('renewRecoveryCodes', { refreshes: ['getAccount'] });
  if (renew.data) return <CodesDialog codes={renew.data.recovery_codes} onClose={onClose} />;
  return (
    <ui.FormDialog
      title="Make new recovery codes"
      description="Your earlier codes then stop working."
      submit="Make new codes"
      action={renew}
      onSubmit={(field) => renew.mutate({ id: factorId, password: field('password'), code: field('code') })}
      onClose={onClose}
    >
      <ui.PasswordField />
      <ui.CodeField />
    </ui.FormDialog>
  );
}

export function RemoveDialog({ factorId, onClose }: FactorDialogProps): ReactNode {
  const remove = useAction('removeFactor', {
    refreshes: ['getAccount'],
    onSuccess: () => {
      toast({ title: 'Two-Factor Sign-In Is Off' });
      onClose();
    },
  });
  return (
    <ui.FormDialog
      title="Turn off two-factor sign-in"
      description="Your password alone will then sign you in."
      submit="Turn off"
      action={remove}
      onSubmit={(field) => remove.mutate({ id: factorId, password: field('password'), code: field('code') })}
      onClose={onClose}
    >
      <ui.PasswordField />
      <ui.CodeField />
    </ui.FormDialog>
  );
}
