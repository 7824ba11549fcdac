import { Download } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { saveFile } from '../support/save-file.js';
import { Button } from './button.js';
import { CodeBlock } from './copy.js';
import { CloseButton, Dialog, DialogActions } from './dialog.js';

const NOT_COPIED = {
  title: 'Have you kept it?',
  description: 'It is shown only this once.',
  action: 'Close for good',
};

interface SecretDialogProps {
  title: string;
  description: string;
  secret: string;
  /** Offers it as a download of this name too. */
  fileName?: string;
  onClose: () => void;
}

/** Shows a secret that the server sends only once. Only "Done" closes it unasked, and only once it has been taken. */
export function SecretDialog({ secret, fileName, ...dialog }: SecretDialogProps): ReactNode {
  const [isTaken, setTaken] = useState(false);
  const markTaken = (): void => setTaken(true);
  const save = (name: string): void => {
    saveFile(name, new Blob([`${secret}\n`], { type: 'text/plain' }));
    markTaken();
  };
  return (
    <Dialog unsaved={NOT_COPIED} {...dialog}>
      <div className="flex flex-col gap-4" onCopy={markTaken}>
        <CodeBlock text={secret} onCopied={markTaken} />
        <DialogActions>
          {fileName && (
            <Button icon={Download} onClick={() => save(fileName)}>
              Download
            </Button>
          )}
          <CloseButton
            variant="primary"
            onClick={(event) => {
              if (!isTaken) return;
              event.preventDefault();
              dialog.onClose();
            }}
          >
            Done
          </CloseButton>
        </DialogActions>
      </div>
    </Dialog>
  );
}
