import { type ReactNode, useState } from 'react';
import { plural, secondOf } from '../../../core/shared/catalogue/units.js';
import {
  describeRemains,
  describeStatus,
  describeStatuses,
  type ScanOverview,
  type SentWrite,
  type WriteGroup,
} from '../../../core/shared/contracts/index.js';
import { usePagedCall } from '../../api/hooks.js';
import * as ui from '../../components/index.js';
import { formatDateTime } from '../../support/format.js';
import { ListCard, Mono } from './list-card.js';

const requestOf = ({ method, url }: WriteGroup): string => `${method} ${url}`;

interface WriteRowProps {
  write: SentWrite;
}

function WriteRow({ write: { at, status, url, original_url, values, restores } }: WriteRowProps): ReactNode {
  return (
    <ui.Row className="align-top">
      <ui.Td className="whitespace-nowrap tabular-nums">{at && secondOf(at)}</ui.Td>
      <ui.Td className="whitespace-nowrap">{at && describeStatus(status)}</ui.Td>
      <ui.Td className="wrap-anywhere w-full min-w-48">
        {restores && <p className="font-medium">The form's own values, sent again</p>}
        <p className="whitespace-pre-wrap font-mono text-xs">
          {[...(original_url ? [url] : []), ...values.map(({ name, value }) => `${name}=${value}`)].join(
            '\n',
          )}
        </p>
      </ui.Td>
    </ui.Row>
  );
}

interface WritesDialogProps {
  id: string;
  group: WriteGroup;
  onClose: () => void;
}

function WritesDialog({ id, group, onClose }: WritesDialogProps): ReactNode {
  const [page, setPage] = useState(1);
  const { method, url } = group;
  const list = usePagedCall('listSentWrites', { id, method, url, page });
  return (
    <ui.Dialog shape="lg" title="Writes That Were Sent" description={requestOf(group)} onClose={onClose}>
      <ui.Loaded query={list} what="the writes">
        {({ writes, ...paging }) => (
          <>
            <ui.Table label="Writes" columns={['Time (UTC)', 'Status', 'Values']}>
              {writes.map((write) => (
                <WriteRow key={write.id} write={write} />
              ))}
            </ui.Table>
            <ui.Pager {...paging} onPage={setPage} />
          </>
        )}
      </ui.Loaded>
    </ui.Dialog>
  );
}

export function CleanupCard({ overview }: { overview: ScanOverview }): ReactNode {
  const [opened, setOpened] = useState<WriteGroup>();
  const columns: ui.Column<WriteGroup>[] = [
    {
      name: 'Request',
      cell: (group) => (
        <>
          <Mono>{requestOf(group)}</Mono>
          <p className="text-muted">{describeRemains(group)}</p>
        </>
      ),
    },
    {
      name: 'Last sent',
      className: 'w-48 max-md:hidden',
      cell: ({ last_at }) => last_at && formatDateTime(last_at),
    },
    { name: 'Status', className: 'w-44 max-md:hidden', cell: describeStatuses },
    {
      name: 'Sent',
      className: 'w-32',
      cell: (group) =>
        group.count !== null && (
          <button type="button" className="link" onClick={() => setOpened(group)}>
            {plural(group.count, 'write')}
          </button>
        ),
    },
  ];
  return (
    <>
      <ListCard
        title="To clean up"
        description="These writes were sent. The target may have acted on them, or stored their test values."
        items={overview.cleanup}
        columns={columns}
        textOf={requestOf}
      />
      {opened && <WritesDialog id={overview.scan.id} group={opened} onClose={() => setOpened(undefined)} />}
    </>
  );
}
