import { type ReactNode, useState } from 'react';
import { useNavigate } from 'react-router-dom';
import type { ScanOrder } from '../../../core/contracts/index.js';
import { hasCode } from '../../api/errors.js';
import { useAction, useRefresh } from '../../api/hooks.js';
import { toast, toastError } from '../../components/toast.js';
import { plural } from '../../support/format.js';
import { AuthorizationDialog } from './authorization-dialog.js';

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
    <AuthorizationDialog
      hosts={question.hosts}
      isPending={isPending}
      onConfirm={() => start({ ...question.order, authorized: true })}
      onClose={() => setQuestion(undefined)}
    />
  );
  const isQuestion = hasCode(error, 'authorization_required');
  return { start, isPending, error: isQuestion ? null : error, confirmation };
}
