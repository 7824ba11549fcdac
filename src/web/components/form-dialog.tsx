import type { ReactNode } from 'react';
import { onFields } from '../support/forms.js';
import { FormError } from './alert.js';
import { Button } from './button.js';
import { Dialog, DialogActions } from './dialog.js';

interface FormDialogProps {
  title: string;
  description?: ReactNode;
  shape?: 'md';
  /** The label of the submit button. */
  submit: string;
  action: { isPending: boolean; error: Error | null };
  onSubmit: Parameters<typeof onFields>[0];
  onClose: () => void;
  children: ReactNode;
}

/** Fields for one action, whose error shows beside what was typed. */
export function FormDialog({ submit, action, onSubmit, children, ...dialog }: FormDialogProps): ReactNode {
  return (
    <Dialog locked={action.isPending} {...dialog}>
      <form className="flex flex-col gap-4" onSubmit={onFields(onSubmit)}>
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
      </form>
    </Dialog>
  );
}
