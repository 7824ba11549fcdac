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
import { Button } from '../../components/button.js';
import { Card } from '../../components/card.js';
import { Dialog } from '../../components/dialog.js';
import { Facts, Section } from '../../components/facts.js';
import { Field, Input, InputField } from '../../components/field.js';
import { QuerySelect } from '../../components/filters.js';
import { EmptyState, Loaded } from '../../components/states.js';
import { Pager, Row, Table, Td } from '../../components/table.js';
import { useDownload } from '../../components/use-download.js';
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
    return <Facts facts={Object.fromEntries(block.facts.map(({ label, value }) => [label, value]))} />;
  return (
    <Table
      label={block.columns.map(({ name }) => name).join(', ')}
      columns={block.columns.map(({ name }) => name)}
    >
      {block.rows.map(({ cells }) => (
        <Row key={cells.join()}>
          {block.columns.map(({ name }, column) => (
            <Td key={name} className="align-top">
              {cells[column]}
            </Td>
          ))}
        </Row>
      ))}
    </Table>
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
    <Dialog shape="lg" title="Compliance Report" onClose={onClose}>
      <Loaded query={preview} what="the report" rows={8}>
        {({ facts, sections }) => (
          <div className="flex flex-col gap-5">
            <ReportBlock block={{ type: 'facts', ...facts }} />
            {sections.map((section) => (
              <Section key={section.id} title={section.title}>
                {[...section.blocks.entries()].map(([place, block]) => (
                  <ReportBlock key={place} block={block} />
                ))}
              </Section>
            ))}
          </div>
        )}
      </Loaded>
    </Dialog>
  );
}

function AuditPack(): ReactNode {
  const { project } = useProject();
  const saving = useDownload('downloadAuditPack');

  return (
    <Card
      title="Audit Pack"
      description="A period's scans, triage, exceptions, overdue findings, snapshots and evidence, as one ZIP."
    >
      <form
        className="flex flex-wrap items-end gap-3"
        onSubmit={onFields((field) =>
          saving.mutate({ project: project.id, from: field('from'), to: field('to') }),
        )}
      >
        <Field label="From">
          <Input name="from" type="date" required defaultValue={dayOf(Date.now() - QUARTER_MS)} />
        </Field>
        <InputField label="To" name="to" type="date" required defaultValue={dayOf(Date.now())} />
        <Button type="submit" icon={FileDown} busy={saving.isPending}>
          Export Audit Pack
        </Button>
      </form>
    </Card>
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
      <QuerySelect
        name="framework"
        label="Framework"
        all="All frameworks"
        options={FRAMEWORK_IDS}
        nameOf={(id) => frameworks.find((each) => each.id === id)?.name ?? id}
      />
      {project.can_change && (
        <Button
          variant="primary"
          icon={Camera}
          busy={take.isPending}
          onClick={() => take.mutate({ project: project.id })}
        >
          Take Snapshot
        </Button>
      )}
    </>
  );
  const actionsOf = ({ id }: Snapshot): ReactNode => (
    <>
      <Button size="sm" icon={Eye} onClick={() => setPreviewId(id)}>
        Preview
      </Button>
      <SnapshotDownload id={id} framework={framework} via="downloadSnapshot" />
    </>
  );
  return (
    <div className="flex flex-col gap-4">
      <Card
        title="Snapshots"
        description="The assessment on a day. A snapshot is never changed or deleted."
        actions={actions}
        flush
      >
        <Loaded query={list} what="the snapshots">
          {({ snapshots, ...paging }) => (
            <>
              {snapshots.length === 0 && (
                <EmptyState
                  icon={FileText}
                  title="No snapshots yet"
                  text="Take one now, or set an assessment schedule under Configuration."
                />
              )}
              <SnapshotList snapshots={snapshots} actionsOf={actionsOf} />
              <Pager {...paging} onPage={setPage} />
            </>
          )}
        </Loaded>
      </Card>
      <AuditPack />
      {previewId && (
        <PreviewDialog id={previewId} framework={framework} onClose={() => setPreviewId(undefined)} />
      )}
    </div>
  );
}
