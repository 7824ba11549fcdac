import { SearchX } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { usePagedCall } from '../../api/hooks.js';
import * as ui from '../../components/index.js';
import { formatDateTime } from '../../support/format.js';

const PER_PAGE = 25;

export function AuditCard(): ReactNode {
  const [filter, setFilter] = useState({ page: 1, actor: '', action: '' });
  const narrow = (change: Partial<typeof filter>): void => setFilter({ ...filter, page: 1, ...change });
  const audit = usePagedCall('listAudit', { ...filter, limit: PER_PAGE });
  return (
    <ui.Card title="Audit log" description="Sign-ins, changes, scans and deletions, newest first." flush>
      <ui.Toolbar>
        <ui.SearchBox
          label="Who (whole address)"
          value={filter.actor}
          onChange={(actor) => narrow({ actor: actor.trim().slice(0, 254) })}
        />
        <ui.SearchBox
          label="Action, such as user or user.role"
          value={filter.action}
          onChange={(action) => narrow({ action: action.trim().slice(0, 100) })}
        />
      </ui.Toolbar>
      <ui.Loaded query={audit} what="the audit log">
        {({ entries, ...paging }) => (
          <>
            <ui.Table label="Audit log" columns={['When', 'Who', 'Action', 'Subject', 'From']}>
              {entries.map(({ id, at, actor, action, subject, detail, source }) => (
                <ui.Row key={id}>
                  <ui.Td className="whitespace-nowrap text-muted">{formatDateTime(at)}</ui.Td>
                  <ui.Td title={actor} className="max-w-56 truncate font-medium">
                    {actor}
                  </ui.Td>
                  <ui.Td className="whitespace-nowrap font-mono text-xs">{action}</ui.Td>
                  <ui.Td className="wrap-anywhere min-w-56">
                    {subject} <span className="text-muted">{detail}</span>
                  </ui.Td>
                  <ui.Td className="whitespace-nowrap text-muted">{source ?? 'Command line'}</ui.Td>
                </ui.Row>
              ))}
            </ui.Table>
            {entries.length === 0 && <ui.EmptyState icon={SearchX} title="No entry matches" />}
            <ui.Pager {...paging} onPage={(page) => narrow({ page })} />
          </>
        )}
      </ui.Loaded>
    </ui.Card>
  );
}
