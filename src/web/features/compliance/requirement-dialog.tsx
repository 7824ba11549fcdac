import { Paperclip, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import {
  ATTESTED_STATUSES,
  type Attestation,
  COMPLIANCE_STATUS_NAMES,
  type EvidenceFile,
  type InputOf,
  PRIORITIES,
  type Priority,
  type Requirement,
} from '../../../core/shared/contracts/index.js';
import { useAction, usePagedCall } from '../../api/hooks.js';
import * as ui from '../../components/index.js';
import { attachmentOf } from '../../support/attachment.js';
import { formatDate, sentenceCase } from '../../support/format.js';
import { onFields } from '../../support/forms.js';
import { toast, toastError } from '../../support/toast.js';
import { useProject } from '../projects/current-project.js';
import { COMPLIANCE_CALLS, ComplianceBadge } from './badges.js';

const FINDINGS_PER_PAGE = 10;

type Key = Pick<InputOf<'updateRequirement'>, 'project' | 'framework' | 'requirement'>;

function Gaps({ of }: { of: Key }): ReactNode {
  const [page, setPage] = useState(1);
  const list = usePagedCall('listRequirementFindings', { ...of, page, limit: FINDINGS_PER_PAGE });
  return (
    <ui.Loaded query={list} what="the findings" rows={2}>
      {({ findings, ...paging }) => (
        <div className="rounded-lg border">
          <ul className="divide-y">
            {findings.map(
              ({ id, title, severity, status, location, accepted_by, accepted_until, status_reason }) => (
                <ui.ListRow
                  key={id}
                  title={<ui.TextLink to={`/security-findings?finding=${id}`}>{title}</ui.TextLink>}
                  badges={
                    <>
                      <ui.SeverityBadge severity={severity} />
                      {status !== 'open' && <ui.Badge>{sentenceCase(status)}</ui.Badge>}
                    </>
                  }
                >
                  <p>{location}</p>
                  {status === 'accepted' && (
                    <p>
                      Accepted by {accepted_by} until {accepted_until ?? 'further notice'}: {status_reason}
                    </p>
                  )}
                </ui.ListRow>
              ),
            )}
          </ul>
          <ui.Pager {...paging} onPage={setPage} />
        </div>
      )}
    </ui.Loaded>
  );
}

function Files({ of, files }: { of: Key; files: EvidenceFile[] }): ReactNode {
  const { can_change } = useProject().project;
  const saving = ui.useDownload('getEvidenceFile');
  const update = useAction('updateRequirement', {
    refreshes: COMPLIANCE_CALLS,
    failure: 'Failed to change the files',
  });
  const { ask, confirmation } = ui.useConfirmation();
  const remove = (id: string, name: string): void =>
    ask(
      {
        title: `Remove ${name}?`,
        description: 'The snapshots that cite it keep their copy. If none does, it is erased for good.',
        action: 'Remove',
      },
      () => update.mutate({ ...of, remove_files: [id] }),
    );
  const attach = (chosen: File[]): void =>
    void Promise.all(chosen.map(attachmentOf)).then(
      (added) => update.mutate({ ...of, files: added }),
      (error) => toastError('Failed to change the files', error),
    );
  return (
    <>
      {files.map(({ id, name, added_by }) => (
        <p key={id} className="flex items-center gap-2">
          <button type="button" className="link truncate" onClick={() => saving.mutate({ id })}>
            {name}
          </button>
          <span className="mr-auto truncate text-muted text-xs">{added_by}</span>
          {can_change && (
            <ui.IconButton label={`Remove ${name}`} icon={Trash2} onClick={() => remove(id, name)} />
          )}
        </p>
      ))}
      {can_change && (
        <ui.FilePicker
          size="sm"
          icon={Paperclip}
          multiple
          className="self-start"
          busy={update.isPending}
          onFiles={attach}
        >
          Attach Files
        </ui.FilePicker>
      )}
      {confirmation}
    </>
  );
}

interface AttestationFormProps {
  of: Key;
  requirement: Requirement;
  draft: ui.Draft;
  onClose: () => void;
}

function AttestationForm({ of, requirement, draft, onClose }: AttestationFormProps): ReactNode {
  const { attestation, assignee, due_date, priority, note } = requirement;
  const { can_change } = useProject().project;
  const [status, setStatus] = draft.field<Attestation['status'] | ''>('status', attestation?.status ?? '');
  const update = useAction('updateRequirement', {
    refreshes: COMPLIANCE_CALLS,
    onSuccess(saved) {
      toast({ title: `${saved.id}: ${COMPLIANCE_STATUS_NAMES[saved.status]}`, text: saved.reason });
      onClose();
    },
  });
  const submit = onFields((field) => {
    const ifChanged = (name: string, before: string | null): string | null | undefined =>
      field(name) === (before ?? '') ? undefined : field(name).trim() || null;
    // Saving an assignee must not put this user's name under another's attestation.
    const isSameWord =
      status === attestation?.status &&
      field('statement') === attestation.statement &&
      field('until') === attestation.valid_until;
    const word = status
      ? { status, statement: field('statement'), valid_until: field('until') || undefined }
      : null;
    update.mutate({
      ...of,
      attestation: isSameWord ? undefined : word,
      assignee: ifChanged('assignee', assignee),
      due_date: ifChanged('due', due_date),
      note: ifChanged('note', note),
      priority: ifChanged('priority', priority) as Priority | undefined,
    });
  });
  return (
    <ui.DraftForm draft={draft} onSubmit={submit}>
      <fieldset disabled={!can_change} className="grid gap-4 sm:grid-cols-3">
        <ui.Field label="Assignee">
          <ui.Input name="assignee" placeholder="A name or an e-mail" defaultValue={assignee ?? ''} />
        </ui.Field>
        <ui.InputField label="Due date" name="due" type="date" defaultValue={due_date ?? ''} />
        <ui.SelectField label="Priority" name="priority" defaultValue={priority} options={PRIORITIES} />
        <ui.SelectField
          label="Attestation"
          className="sm:col-span-2"
          hint={attestation && `Given by ${attestation.by} on ${formatDate(attestation.at)}`}
          value={status}
          onChoose={setStatus}
          options={ATTESTED_STATUSES}
          nameOf={(each) => COMPLIANCE_STATUS_NAMES[each]}
          none="None"
        />
        {status && (
          <>
            <ui.Field label="Valid until" hint="By default, for a year.">
              <ui.Input name="until" type="date" defaultValue={attestation?.valid_until} />
            </ui.Field>
            <ui.Field label="What it rests on" className="col-span-full">
              <ui.Textarea name="statement" required rows={2} defaultValue={attestation?.statement} />
            </ui.Field>
          </>
        )}
        <ui.Field label="Notes" className="col-span-full">
          <ui.Textarea name="note" rows={2} defaultValue={note ?? ''} />
        </ui.Field>
        {update.error && (
          <div className="col-span-full">
            <ui.FormError error={update.error} />
          </div>
        )}
      </fieldset>
      <ui.DialogFooter>
        <ui.CloseButton>Close</ui.CloseButton>
        {can_change && (
          <ui.Button type="submit" variant="primary" busy={update.isPending}>
            Save Requirement
          </ui.Button>
        )}
      </ui.DialogFooter>
    </ui.DraftForm>
  );
}

interface RequirementDialogProps {
  framework: string;
  requirement: Requirement;
  onClose: () => void;
}

export function RequirementDialog({ framework, requirement, onClose }: RequirementDialogProps): ReactNode {
  const { id, title, description, status, reason, evidence, files, finding_count } = requirement;
  const of = { project: useProject().project.id, framework: requirement.framework, requirement: id };
  const draft = ui.useDraft();
  return (
    <ui.Dialog
      shape="lg"
      title={`${framework} ${id}: ${title}`}
      description={description}
      unsaved={draft.isEdited}
      onClose={onClose}
    >
      <div className="flex flex-col gap-5">
        <p className="wrap-anywhere text-sm">
          <ComplianceBadge status={status} /> {reason}
        </p>
        {finding_count > 0 && (
          <ui.Section title="Findings against it">
            <Gaps of={of} />
          </ui.Section>
        )}
        <ui.Section title="Evidence">
          {evidence.length + files.length === 0 && <p className="text-muted">None.</p>}
          {evidence.map(({ text, scan_id, expires_at }) => (
            <p key={text} className="wrap-anywhere">
              {scan_id ? <ui.TextLink to={`/results/${scan_id}`}>{text}</ui.TextLink> : text}{' '}
              <span className="text-muted text-xs">counts until {formatDate(expires_at)}</span>
            </p>
          ))}
          <Files of={of} files={files} />
        </ui.Section>
        <AttestationForm of={of} requirement={requirement} draft={draft} onClose={onClose} />
      </div>
    </ui.Dialog>
  );
}
