import { Send } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useAction } from '../../../api/hooks.js';
import * as ui from '../../../components/index.js';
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
    <ui.FormDialog
      title="Send a test email"
      submit="Send"
      action={send}
      onSubmit={(field) => send.mutate({ to: field('to') })}
      onClose={onClose}
    >
      <ui.InputField label="Send to" name="to" type="email" required defaultValue={account.email ?? ''} />
    </ui.FormDialog>
  );
}

/** The test mail uses the saved settings, so it is disabled until changes are saved. */
export function TestMail({ hasChanges }: { hasChanges: boolean }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      {hasChanges && <span className="text-muted text-xs">Save first</span>}
      <ui.Button icon={Send} disabled={hasChanges} onClick={() => setOpen(true)}>
        Send Test Email
      </ui.Button>
      {isOpen && <TestMailDialog onClose={() => setOpen(false)} />}
    </>
  );
}
