import { Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { CallName, InputOf } from '../../core/shared/contracts/index.js';
import { useAction, useRefresh } from '../api/hooks.js';
import { toast } from '../support/toast.js';
import { IconButton } from './button.js';
import { ConfirmDialog } from './dialog.js';

type Deletion = { [Name in CallName]: InputOf<Name> extends { id: string } ? Name : never }[CallName];

interface DeleteButtonProps {
  call: Deletion;
  id: string;
  /** Such as `SIEM integration`. */
  noun: string;
  name: string;
  /** Says what else is deleted, and what is kept. */
  consequence: string;
  refreshes: CallName[];
  onDeleted?: () => void;
}

/** Asks for confirmation, deletes, and shows a toast. */
export function DeleteButton({
  call: deletion,
  id,
  noun,
  name,
  consequence,
  refreshes,
  onDeleted,
}: DeleteButtonProps): ReactNode {
  const [isAsking, setAsking] = useState(false);
  const refresh = useRefresh();
  const { mutate, isPending } = useAction(deletion, {
    failure: `Failed to delete ${noun}`,
    onSuccess() {
      toast({ title: `${noun.charAt(0).toUpperCase()}${noun.slice(1)} "${name}" deleted successfully` });
      setAsking(false);
      onDeleted?.();
      void refresh(...refreshes);
    },
  });
  return (
    <>
      <IconButton label={`Delete ${name}`} icon={Trash2} onClick={() => setAsking(true)} />
      {isAsking && (
        <ConfirmDialog
          title={`Delete "${name}"?`}
          description={consequence}
          action="Delete"
          busy={isPending}
          onConfirm={() => mutate({ id })}
          onClose={() => setAsking(false)}
        />
      )}
    </>
  );
}
