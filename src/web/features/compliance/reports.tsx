import { Camera, Eye, FileDown, FileText } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { DAY_MS, dayOf } from '../../../core/shared/catalogue/units.js';
import {
  FRAMEWORK_IDS,
  type Framework,
  type FrameworkId,
  type Preview,
  type Snapshot,
} from '../../../core/shared/contracts/index.js';
import { useAction, useCall } from '../../api/hooks.js';
import * as ui from '../../components/index.js';
import { onFields } from '../../support/forms.js';
import { chosenIn, useQueryString } from '../../support/query.js';
import { toast } from '../../support/toast.js';
import { useProject } from '../projects/current-project.js';
import { COMPLIANCE_CALLS } from './badges.js';
import { SnapshotDownload, SnapshotList } from './snapshot-list.js';

type PreviewBlock = Preview['sections'][number]['blocks'][number];

const QUARTER_MS = 91 * DAY_MS;

function ReportBlock({ block }: { block: PreviewBlock }): ReactNode {
  if (block.type === 'heading') return <h4 className="font-semibold">{block.text}</h4>;
  if (block.type === 'paragraph') return <p className="wrap-anywhere text-muted">{block.text}</p>;
  if (block.type === 'facts')
    return <ui.Facts facts={Object.fromEntries(block.facts.map(({ label, value }) => [label, value]))} />;
  return (
    <ui.Table
      label={block.columns.map(({ name }) => name).join(', ')}
      columns={block.columns.map(({ name }) => name)}
    >
      {block.rows.map(({ cells }) => (
        <ui.Row key={cells.join()}>
          {block.columns.map(({ name }, column) => (
            <ui.Td key={name} className="align-top">
              {cells[column]}
            </ui.Td>
          ))}
        </ui.Row>
      ))}
    </ui.Table>
  );
}

interface PreviewDialogProps {
  id: string;
  framework?: FrameworkId;
  onClose: () => void;
}

function PreviewDialog({ id, framework, onClose }: PreviewDialogProps): ReactNode {
  const preview = useCall('previewSnapshot', { id, framework });
  return (
    <ui.Dialog shape="lg" title="Compliance Report" onClose={onClose}>
      <ui.Loaded query={preview} what="the report" rows={8}>
        {({ facts, sections }) => (
          <div className="flex flex-col gap-5">
            <ReportBlock block={{ type: 'facts', ...facts }} />
            {sections.map((section) => (
              <ui.Section key={section.id} title={section.title}>
                {[...section.blocks.entries()].map(([place, block]) => (
                  <ReportBlock key={place} block={block} />
                ))}
              </ui.Section>
            ))}
          </div>
        )}
      </ui.Loaded>
    </ui.Dialog>
  );
}

function AuditPack(): ReactNode {
  const { project } = useProject();
  const saving = ui.useDownload('downloadAuditPack');

  return (
    <ui.Card
      title="Audit Pack"
      description="A period's scans, triage, exceptions, overdue findings, snapshots and evidence, as one ZIP."
    >
      <form
        className="flex flex-wrap items-end gap-3"
        onSubmit={onFields((field) =>
          saving.mutate({ project: project.id, from: field('from'), to: field('to') }),
        )}
      >
        <ui.Field label="From">
          <ui.Input name="from" type="date" required defaultValue={dayOf(Date.now() - QUARTER_MS)} />
        </ui.Field>
        <ui.InputField label="To" name="to" type="date" required defaultValue={dayOf(Date.now())} />
        <ui.Button type="submit" icon={FileDown} busy={saving.isPending}>
          Export Audit Pack
        </ui.Button>
      </form>
    </ui.Card>
  );
}

export function ComplianceReports({ frameworks }: { frameworks: Framework[] }): ReactNode {
  const { project } = useProject();
  const [query] = useQueryString();
  const [page, setPage] = useState(1);
  const [previewId, setPreviewId] = useState<string>();
  const [framework] = chosenIn(query, 'framework', FRAMEWORK_IDS);
  const list = useCall('listSnapshots', { project: project.id, page, limit: 10 });
  const take = useAction('takeSnapshot', {
    refreshes: COMPLIANCE_CALLS,
    failure: 'Failed to take a snapshot',
    onSuccess: () => toast({ title: 'Snapshot taken' }),
  });
  const actions = (
    <>
      <ui.QuerySelect
        name="framework"
        label="Framework"
        all="All frameworks"
        options={FRAMEWORK_IDS}
        nameOf={(id) => frameworks.find((each) => each.id === id)?.name ?? id}
      />
      {project.can_change && (
        <ui.Button
          variant="primary"
          icon={Camera}
          busy={take.isPending}
          onClick={() => take.mutate({ project: project.id })}
        >
          Take Snapshot
        </ui.Button>
      )}
    </>
  );
  const actionsOf = ({ id }: Snapshot): ReactNode => (
    <>
      <ui.Button size="sm" icon={Eye} onClick={() => setPreviewId(id)}>
        Preview
      </ui.Button>
      <SnapshotDownload id={id} framework={framework} via="downloadSnapshot" />
    </>
  );
  return (
    <div className="flex flex-col gap-4">
      <ui.Card
        title="Snapshots"
        description="The assessment on a day. A snapshot is never changed or deleted."
        actions={actions}
        flush
      >
        <ui.Loaded query={list} what="the snapshots">
          {({ snapshots, ...paging }) => (
            <>
              {snapshots.length === 0 && (
                <ui.EmptyState
                  icon={FileText}
                  title="No snapshots yet"
                  text="Take one now, or set an assessment schedule under Configuration."
                />
              )}
              <SnapshotList snapshots={snapshots} actionsOf={actionsOf} />
              <ui.Pager {...paging} onPage={setPage} />
            </>
          )}
        </ui.Loaded>
      </ui.Card>
      <AuditPack />
      {previewId && (
        <PreviewDialog id={previewId} framework={framework} onClose={() => setPreviewId(undefined)} />
      )}
    </div>
  );
}
