import { type ReactNode, useId, useState } from 'react';
import { OPTION_LABELS } from '../../../core/shared/catalogue/dashboard-wording.js';
import { dayOf, plural } from '../../../core/shared/catalogue/units.js';
import { FINDING_STATUSES, SEVERITIES, type Triage } from '../../../core/shared/contracts/index.js';
import { useCall } from '../../api/hooks.js';
import * as ui from '../../components/index.js';
import { useSignedIn } from '../../session/guards.js';
import type { TriageChange } from './actions.js';

const TITLES = {
  open: 'Mark as Open',
  investigating: 'Mark as Investigating',
  resolved: 'Mark as Resolved',
  false_positive: 'Mark as False Positive',
  accepted: 'Accept the Risk',
  severity: 'Change Severity',
  assignee: 'Assign',
  note: 'Add a Note',
};

type DialogAction = keyof typeof TITLES;

function Reason({ isRequired }: { isRequired?: boolean }): ReactNode {
  return (
    <ui.Field
      label={OPTION_LABELS['--reason']}
      hint={isRequired ? undefined : 'Optional. It is kept in the history.'}
    >
      <ui.Input name="reason" required={isRequired} pattern=".*\S.*" maxLength={2000} />
    </ui.Field>
  );
}

function Assignee(): ReactNode {
  const { account } = useSignedIn();
  const members = useCall('getTeam', {}).data?.team?.members ?? [];
  const list = useId();
  return (
    <>
      <ui.Field label="Assignee" hint="A name or an e-mail address. Empty assigns it to nobody.">
        <ui.Input name="assignee" maxLength={200} list={list} defaultValue={account.email ?? ''} />
      </ui.Field>
      <datalist id={list}>
        {members.map(({ id, email, full_name }) => (
          <option key={id} value={email}>
            {full_name}
          </option>
        ))}
      </datalist>
    </>
  );
}

function SeverityFields(): ReactNode {
  const [severity, setSeverity] = useState('');
  return (
    <>
      <ui.Field label="New severity">
        <ui.Select
          name="severity"
          required
          value={severity}
          onChange={({ target }) => setSeverity(target.value)}
        >
          <option value="">Choose one</option>
          <ui.Options of={SEVERITIES} />
          <option value="reported">As it was reported</option>
        </ui.Select>
      </ui.Field>
      <Reason isRequired={severity !== 'reported'} />
    </>
  );
}

interface TriageDialogProps {
  question: DialogAction;
  count: number;
  action: { isPending: boolean; error: Error | null };
  onSubmit: (change: TriageChange, files: File[]) => void;
  onClose: () => void;
}

export function TriageDialog({ question, count, onSubmit, ...dialog }: TriageDialogProps): ReactNode {
  const [files, setFiles] = useState<File[]>([]);

  function changeOf(field: (name: string) => string): TriageChange {
    const given = (name: string): string | undefined => field(name).trim() || undefined;
    if (question === 'assignee') return { assignee: given('assignee') ?? null };
    if (question === 'note') return { note: given('note') };
    if (question === 'severity')
      return { severity: given('severity') as Triage['severity'], reason: given('reason') };
    return { status: question, until: given('until'), reason: given('reason') };
  }

  return (
    <ui.FormDialog
      title={TITLES[question]}
      description={`This changes ${plural(count, 'finding')}.`}
      submit="Save"
      onSubmit={(field) => onSubmit(changeOf(field), files)}
      {...dialog}
    >
      {question === 'accepted' && (
        <ui.Field label={OPTION_LABELS['--until']} hint="After this day it is open again.">
          <ui.Input type="date" name="until" required min={dayOf()} max="9999-12-31" />
        </ui.Field>
      )}
      {FINDING_STATUSES.some((status) => status === question) && <Reason />}
      {question === 'severity' && <SeverityFields />}
      {question === 'assignee' && <Assignee />}
      {question === 'note' && (
        <ui.TextareaField
          label="Note"
          name="note"
          rows={4}
          required={files.length === 0}
          maxLength={20_000}
        />
      )}
      {question === 'note' && count === 1 && (
        <ui.Field label="Attachments">
          <ui.Input
            type="file"
            multiple
            className="file:mr-3 file:h-full file:font-medium file:text-accent"
            onChange={({ target }) => setFiles([...(target.files ?? [])])}
          />
        </ui.Field>
      )}
    </ui.FormDialog>
  );
}
