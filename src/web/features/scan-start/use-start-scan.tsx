import { type ReactNode, useState } from 'react';
import { useNavigate } from 'react-router-dom';
import type { ScanOrder } from '../../../core/contracts/index.js';
import { hasCode } from '../../api/errors.js';
import { useAction, useRefresh } from '../../api/hooks.js';
import { FormDialog } from '../../components/form-dialog.js';
import { toast, toastError } from '../../components/toast.js';
import { Checkbox } from '../../components/toggles.js';
import { plural } from '../../support/format.js';

interface Starter {
  start: (order: ScanOrder) => void;
  isPending: boolean;
  error: Error | null;
  /** To be rendered: the question that the first scan of a public host raises. */
  confirmation: ReactNode;
}

/** Starts a scan and opens the monitor on it. `title` names the scan in the toast. */
export function useStartScan(title?: string): Starter {
  const navigate = useNavigate();
  const refresh = useRefresh();
  const [question, setQuestion] = useState<{ order: ScanOrder; hosts: string[] }>();
  const { mutate, isPending, error } = useAction('startScan', {
    onSuccess: ({ id, target, steps }) => {
      void refresh('getAccount', 'listProjects');
      const text = title
        ? `Started ${title} for ${target}`
        : `Started scan for ${target} with ${plural(steps.length, 'step')}`;
      toast({ title: 'Scan Started', text });
      void navigate(`/scanner?scan=${id}`);
    },
  });
  const start = (order: ScanOrder): void =>
    mutate(order, {
      onError: (refusal) => {
        if (hasCode(refusal, 'authorization_required'))
          return setQuestion({ order, hosts: refusal.subjects });
        setQuestion(undefined);
        toastError('Scan Failed', refusal, 'Failed to start scan');
      },
    });

  const confirmation = question && (
    <FormDialog
      title="Confirm that you are authorised"
      description="This is the project's first scan of these public hosts. Your answer is recorded with your name."
      submit="Confirm and Start"
      action={{ isPending, error: null }}
      onSubmit={() => start({ ...question.order, authorized: true })}
      onClose={() => setQuestion(undefined)}
    >
      <p className="wrap-anywhere rounded-lg border bg-canvas p-3 font-mono text-xs">
        {question.hosts.join(', ')}
      </p>
      <Checkbox required name="authorized" label="I own them, or have permission to test them" />
    </FormDialog>
  );
  const isQuestion = hasCode(error, 'authorization_required');
  return { start, isPending, error: isQuestion ? null : error, confirmation };
}
