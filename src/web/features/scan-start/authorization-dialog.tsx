import type { ReactNode } from 'react';
import * as ui from '../../components/index.js';

interface AuthorizationProps {
  hosts: readonly string[];
  isPending: boolean;
  onConfirm: () => void;
  onClose: () => void;
}

export function AuthorizationDialog({ hosts, isPending, onConfirm, onClose }: AuthorizationProps): ReactNode {
  return (
    <ui.FormDialog
      title="Confirm that you are authorised"
      description="This is the project's first active scan of these public hosts. Your answer is recorded with your name."
      submit="Confirm and Start"
      action={{ isPending, error: null }}
      onSubmit={onConfirm}
      onClose={onClose}
    >
      <p className="wrap-anywhere rounded-lg border bg-canvas p-3 font-mono text-xs">{hosts.join(', ')}</p>
      <ui.Checkbox required name="authorized" label="I own them, or have permission to test them" />
    </ui.FormDialog>
  );
}
