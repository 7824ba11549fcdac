import { Send } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useAction } from '../../../api/hooks.js';
import { Button } from '../../../components/button.js';
import { InputField } from '../../../components/field.js';
import { FormDialog } from '../../../components/form-dialog.js';
import { useSignedIn } from '../../../session/guards.js';
import { toast } from '../../../support/toast.js';

function TestMailDialog({ onClose }: { onClose: () => void }): ReactNode {
  const { account } = useSignedIn();
  const send = useAction('sendTestMail', {
    onSuccess(_, { to }) {
      toast({ title: 'Test email sent', text: `The provider has accepted it for ${to}.` });
      onClose();
    },
  });
  return (
    <FormDialog
      title="Send a test email"
      submit="Send"
      action={send}
      onSubmit={(field) => send.mutate({ to: field('to') })}
      onClose={onClose}
    >
      <InputField label="Send to" name="to" type="email" required defaultValue={account.email ?? ''} />
    </FormDialog>
  );
}

/** The test mail uses the saved settings, so it is disabled until changes are saved. */
export function TestMail({ hasChanges }: { hasChanges: boolean }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      {hasChanges && <span className="text-muted text-xs">Save first</span>}
      <Button icon={Send} disabled={hasChanges} onClick={() => setOpen(true)}>
        Send Test Email
      </Button>
      {isOpen && <TestMailDialog onClose={() => setOpen(false)} />}
    </>
  );
}
