import { type ReactNode, useState } from 'react';
import { onFields } from '../support/forms.js';
import { FormError } from './alert.js';
import { Button } from './button.js';
import { Dialog, DialogActions } from './dialog.js';
import { DraftForm, useDraft } from './draft.js';

interface FormDialogProps {
  title: string;
  description?: ReactNode;
  shape?: 'md';
  /** It holds something that closing would lose, even before anything is typed. */
  unsaved?: boolean;
  /** The label of the submit button. */
  submit: string;
  action: { isPending: boolean; error: Error | null };
  onSubmit: Parameters<typeof onFields>[0];
  onClose: () => void;
  children: ReactNode;
}

/** Fields for one action, whose error shows beside what was typed. */
export function FormDialog({
  submit,
  action,
  onSubmit,
  unsaved,
  children,
  ...dialog
}: FormDialogProps): ReactNode {
  const draft = useDraft();
  // Controls that hold their own state are not in the draft.
  const [isChanged, setChanged] = useState(false);
  return (
    <Dialog locked={action.isPending} unsaved={unsaved || isChanged} {...dialog}>
      <DraftForm
        draft={draft}
        onChange={() => setChanged(true)}
        className="flex flex-col gap-4"
        onSubmit={onFields(onSubmit)}
      >
        {children}
        <FormError error={action.error} />
        <DialogActions>
          <Button disabled={action.isPending} onClick={dialog.onClose}>
            Cancel
          </Button>
          <Button type="submit" variant="primary" busy={action.isPending}>
            {submit}
          </Button>
        </DialogActions>
      </DraftForm>
    </Dialog>
  );
}
