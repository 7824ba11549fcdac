import type { ReactNode } from 'react';
import { Button } from './button.js';
import { CodeBlock } from './copy.js';
import { Dialog, DialogActions } from './dialog.js';

interface SecretDialogProps {
  title: string;
  description: string;
  secret: string;
  onClose: () => void;
}

/** Shows a secret that the server sends only once. */
export function SecretDialog({ secret, ...dialog }: SecretDialogProps): ReactNode {
  return (
    <Dialog {...dialog}>
      <div className="flex flex-col gap-4">
        <CodeBlock text={secret} />
        <DialogActions>
          <Button variant="primary" onClick={dialog.onClose}>
            Done
          </Button>
        </DialogActions>
      </div>
    </Dialog>
  );
}
