import { useMutation, useQueryClient } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import type { Finding, FindingRow } from '../../../core/contracts/index.js';
import { call } from '../../api/client.js';
import { useRefresh } from '../../api/hooks.js';
import { onDemand } from '../../components/on-demand.js';
import { toast, toastError } from '../../components/toast.js';
import { plural } from '../../support/format.js';
import { type Action, FINDING_CALLS } from './actions.js';
import { type Question, TriageDialog, type Wish } from './triage-dialog.js';

const RetestDialog = onDemand(async () => (await import('../retest/retest-dialog.js')).RetestDialog);

function withTriage(rows: FindingRow[], triaged: Finding[]): FindingRow[] {
  const byId = new Map(triaged.map((finding) => [finding.id, finding]));
  return rows.map((row) => {
    const { status, verified, severity, assignee, due_at } = byId.get(row.id) ?? row;
    return byId.has(row.id) ? { ...row, status, verified, severity, assignee, due_at } : row;
  });
}

/** Carries out an action on findings, at once or after a question. `dialog` is to be rendered. */
export function useTriage(onDone: () => void): {
  act: (action: Action, ids: string[]) => void;
  dialog: ReactNode;
} {
  const client = useQueryClient();
  const refresh = useRefresh();
  const [asked, setAsked] = useState<{ action: Question | 'retest'; ids: string[] }>();
  const close = (): void => setAsked(undefined);
  const triage = useMutation({
    mutationFn: async ({ ids, wish }: { ids: string[]; wish: Wish | Promise<Wish> }) =>
      call('triageFindings', { ...(await wish), findings: ids }),
    onSuccess: ({ findings }, { wish }) => {
      // Reading a large scan again takes a while, and its rows should not wait for that.
      client.setQueriesData<{ findings: FindingRow[] }>(
        { queryKey: ['getScanOverview'] },
        (overview) => overview && { ...overview, findings: withTriage(overview.findings, findings) },
      );
      void refresh(...FINDING_CALLS);
      const [first, second] = findings;
      toast({
        title: 'Triage Saved',
        text: second ? `${plural(findings.length, 'finding')} changed` : first?.title,
      });
      if (wish instanceof Promise) close();
      onDone();
    },
    onError: (error, { wish }) => {
      if (!(wish instanceof Promise)) toastError('Triage Failed', error);
    },
  });

  function act(action: Action, ids: string[]): void {
    if (ids.length === 0) return;
    triage.reset();
    if (action === 'open' || action === 'investigating' || action === 'resolved')
      triage.mutate({ ids, wish: { status: action } });
    else setAsked({ action, ids });
  }

  if (!asked) return { act, dialog: null };
  const { action, ids } = asked;
  const dialog =
    action === 'retest' ? (
      <RetestDialog findings={ids} onClose={close} />
    ) : (
      <TriageDialog
        question={action}
        count={ids.length}
        action={triage}
        onSubmit={(wish) => triage.mutate({ ids, wish })}
        onClose={close}
      />
    );
  return { act, dialog };
}
