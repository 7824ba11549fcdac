import { type ReactNode, useState } from 'react';
import { plural } from '../../../core/shared/catalogue/units.js';
import { useSubmission } from '../../api/use-submission.js';
import * as ui from '../../components/index.js';
import { attachmentOf } from '../../support/attachment.js';
import { ignoreRepeatedClick } from '../../support/repeated-click.js';
import { toast, toastError } from '../../support/toast.js';
import { type Action, sizeOf, type TriageChange, type TriageTarget } from './actions.js';
import { type Decision, useDecide } from './decisions.js';
// Not on demand: what is typed right after its key must land in it.
import { TriageDialog } from './triage-dialog.js';
import type { Failure } from './triage-failures.js';

const TicketDialog = ui.onDemand(async () => (await import('./ticket-dialog.js')).TicketDialog);
const RetestDialog = ui.onDemand(async () => (await import('../retest/retest-dialog.js')).RetestDialog);

interface Triage {
  act: (action: Action, subject: TriageTarget) => void;
  /** The caller renders it. */
  dialog: ReactNode;
  closeDialog: () => void;
  /** The decisions that were not saved. A toast alone would be replaced by the next key's. */
  failures: Failure[];
  retry: (failure: Failure) => void;
  dismiss: (failure: Failure) => void;
}

/** Carries out an action on findings, at once or through a dialog. `onDecided` runs as soon as the change shows. */
export function useTriage(onDecided?: (decision: Decision) => void): Triage {
  const decide = useDecide();
  const [asked, setAsked] = useState<{ action: Action; subject: TriageTarget }>();
  const [failures, setFailures] = useState<Failure[]>([]);
  const closeDialog = (): void => setAsked(undefined);
  const dismiss = (failure: Failure): void => setFailures((all) => all.filter((other) => other !== failure));

  async function save(decision: Decision): Promise<void> {
    const { count, findings } = await decide(decision);
    toast({
      title: 'Triage Saved',
      text: (count === 1 && findings[0]?.title) || `${plural(count, 'finding')} changed`,
    });
  }

  function saveInBackground(decision: Decision): void {
    ignoreRepeatedClick();
    save(decision).catch((error: unknown) => {
      toastError('Triage Failed', error);
      setFailures((all) => [...all, { ...decision, error, key: (all.at(-1)?.key ?? 0) + 1 }]);
    });
  }

  function decideNow(decision: Decision): void {
    closeDialog();
    onDecided?.(decision);
    saveInBackground(decision);
  }

  // Files, and all that pass a filter, may well be refused. Their dialog waits for the answer.
  const awaited = useSubmission({
    async mutationFn({ subject, change, files }: Decision & { files: File[] }) {
      const attachments = await Promise.all(files.map(attachmentOf));
      await save({ subject, change: { ...change, attachments } });
    },
    onSuccess(_, decision) {
      closeDialog();
      onDecided?.(decision);
    },
  });

  function act(action: Action, subject: TriageTarget): void {
    const isListed = Array.isArray(subject);
    if (sizeOf(subject) === 0 || ((action === 'retest' || action === 'ticket') && !isListed)) return;
    awaited.reset();
    // One key must not change findings that are not even in view.
    if (isListed && (action === 'open' || action === 'investigating' || action === 'resolved'))
      decideNow({ subject, change: { status: action } });
    else setAsked({ action, subject });
  }

  function dialogOf({ action, subject }: NonNullable<typeof asked>): ReactNode {
    if (action === 'retest' || action === 'ticket') {
      const Dialog = action === 'retest' ? RetestDialog : TicketDialog;
      return Array.isArray(subject) && <Dialog findings={subject} onClose={closeDialog} />;
    }
    const submit = (change: TriageChange, files: File[]): void =>
      Array.isArray(subject) && files.length === 0
        ? decideNow({ subject, change })
        : awaited.mutate({ subject, change, files });
    return (
      <TriageDialog
        question={action}
        count={sizeOf(subject)}
        action={awaited}
        onSubmit={submit}
        onClose={closeDialog}
      />
    );
  }

  return {
    act,
    dialog: asked && dialogOf(asked),
    closeDialog,
    failures,
    dismiss,
    retry(failure) {
      dismiss(failure);
      saveInBackground({ subject: failure.subject, change: failure.change });
    },
  };
}
