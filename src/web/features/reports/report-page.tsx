import { type ReactNode, useEffect, useState } from 'react';
import {
  OPTIONAL_SECTION_IDS,
  OPTIONAL_SECTIONS,
  type OutlineEntry,
  type ProjectDraft,
} from '../../../core/shared/contracts/index.js';
import { useAction, useCall, usePagedCall, useRefresh } from '../../api/hooks.js';
import * as ui from '../../components/index.js';
import { hasCode } from '../../support/errors.js';
import { formatDateTime } from '../../support/format.js';
import { useQueryString } from '../../support/query.js';
import { toast } from '../../support/toast.js';
import { useProject } from '../projects/current-project.js';
import { DownloadReport } from './download-report.js';
import { FIELD_LABELS } from './edit-field.js';
import { FindingFields } from './finding-fields.js';
import { SummaryFields, TitlePageFields } from './front-fields.js';
import { Preview } from './preview.js';
import { type Edits, useEdits } from './use-edits.js';

const TYPING_PAUSE_MS = 500;

/** The value, once it has not changed for a moment. */
function useSettled<Value>(value: Value): Value {
  const [settled, setSettled] = useState(value);
  const json = JSON.stringify(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(JSON.parse(json)), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [json]);
  return settled;
}

function Conflicts({ edits }: { edits: Edits }): ReactNode {
  return edits.conflicts.map(([edit, theirs]) => {
    const what =
      FIELD_LABELS[edit.field].toLowerCase() + (edit.entry ? ` of “${edit.entry.recorded.title}”` : '');
    return (
      <ui.Alert key={edit.name} tone="warning" title={`Someone else has changed the ${what}`}>
        {edit.field !== 'logo' && <p className="whitespace-pre-wrap">{theirs ?? 'They removed it.'}</p>}
        <div className="mt-2 flex gap-2">
          <ui.Button size="sm" onClick={() => edits.rebase(edit, theirs)}>
            Keep mine
          </ui.Button>
          <ui.Button size="sm" onClick={() => edits.drop(edit)}>
            Use theirs
          </ui.Button>
        </div>
      </ui.Alert>
    );
  });
}

function SectionFields({ edits }: { edits: Edits }): ReactNode {
  return (
    <div className="flex flex-col gap-3">
      <p className="text-muted text-sm">
        An empty section is never shown. The summary, with what was not tested, always is.
      </p>
      {OPTIONAL_SECTION_IDS.map((id) => (
        <ui.Checkbox
          key={id}
          label={OPTIONAL_SECTIONS[id]}
          checked={!edits.isOmitted(id)}
          onCheckedChange={(isIn) => edits.setOmitted([id], !isIn)}
        />
      ))}
    </div>
  );
}

function Editor({ draft, scanId }: { draft: ProjectDraft; scanId: string | undefined }): ReactNode {
  const { project } = useProject();
  const of = { project: project.id, scan_id: scanId };
  const edits = useEdits(project.id, draft);
  const [opened, setOpened] = useState<OutlineEntry>();
  const tab = useQueryString()[0].get('tab');
  const openedTitle = opened ? edits.textOf({ field: 'title', entry: opened }) : 'Findings';
  const heading = { summary: 'Summary', findings: openedTitle }[tab ?? 'summary'];
  const refresh = useRefresh();
  const preview = usePagedCall('previewDraft', { ...of, ...useSettled(edits.changes) }, { gcTime: 0 });
  const saving = useAction('editDraft', { refreshes: ['getDraft', 'listDraftFindings'] });
  const save = (): void =>
    saving.mutate(
      { project: project.id, ...edits.changes },
      {
        onSuccess(saved) {
          edits.settle(edits.all, saved);
          void refresh('previewDraft');
          toast({ title: 'Report saved' });
        },
        onError: () => void refresh('getDraft', 'listDraftFindings'),
      },
    );

  const tabs = [
    {
      id: 'summary',
      label: 'Summary',
      content: <SummaryFields edits={edits} saved={draft.texts.summary} opening={preview.data?.opening} />,
    },
    { id: 'title', label: 'Title Page', content: <TitlePageFields edits={edits} /> },
    {
      id: 'findings',
      label: 'Findings',
      content: <FindingFields of={of} edits={edits} onOpen={setOpened} />,
    },
    { id: 'sections', label: 'Sections', content: <SectionFields edits={edits} /> },
  ];
  const { isEdited } = edits.form;
  return (
    <>
      <div className="flex flex-wrap items-center gap-2">
        {project.can_change && (
          <ui.Button
            variant="primary"
            busy={saving.isPending}
            disabled={!isEdited || edits.conflicts.length > 0}
            onClick={save}
          >
            Save Report
          </ui.Button>
        )}
        <ui.Unsaved draft={edits.form} text="Save before you download" />
        <div className="ml-auto">
          <DownloadReport of={of} usual="pdf" disabled={isEdited} />
        </div>
      </div>
      <Conflicts edits={edits} />
      {isEdited && !hasCode(saving.error, 'conflict') && <ui.FormError error={saving.error} />}
      <div className="flex items-start gap-4 max-lg:flex-col max-lg:items-stretch">
        {project.can_change && (
          <ui.Card className="lg:w-96 lg:shrink-0">
            <ui.Tabs label="Parts of the report" tabs={tabs} />
          </ui.Card>
        )}
        <ui.Card flush className="flex-1 lg:sticky lg:top-16">
          <ui.Loaded query={preview} what="the preview" rows={12}>
            {({ html, css }) => <Preview html={html} css={css} heading={heading} />}
          </ui.Loaded>
        </ui.Card>
      </div>
    </>
  );
}

export default function ReportPage(): ReactNode {
  const { project } = useProject();
  const [query] = useQueryString();
  const id = query.get('scan') ?? '';
  const linked = useCall('getScan', { id }, { enabled: id !== '' });
  // The scan in the address gives way when another project is chosen.
  const scan = linked.data?.project_id === project.id ? linked.data : undefined;
  const draft = useCall('getDraft', { project: project.id });
  const description = scan ? (
    <>
      The {scan.kind} of {formatDateTime(scan.created_at)}. Your changes apply to every report of{' '}
      <ui.TextLink to="/report">{project.name}</ui.TextLink>.
    </>
  ) : (
    `The current findings of the project “${project.name}”. Your changes outlast a rescan.`
  );
  return (
    <ui.Page title="Report" description={description}>
      {linked.isLoading ? (
        <ui.SkeletonRows rows={8} />
      ) : (
        <ui.Loaded query={draft} what="the report" rows={8}>
          {(saved) => <Editor key={project.id} draft={saved} scanId={scan?.id} />}
        </ui.Loaded>
      )}
    </ui.Page>
  );
}
