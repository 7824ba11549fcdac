import { SearchX } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { usePagedCall } from '../../api/hooks.js';
import { Card } from '../../components/card.js';
import { SearchBox, Toolbar } from '../../components/filters.js';
import { EmptyState, Loaded } from '../../components/states.js';
import { Pager, Row, Table, Td } from '../../components/table.js';
import { formatDateTime } from '../../support/format.js';

const PER_PAGE = 25;

export function AuditCard(): ReactNode {
  const [filter, setFilter] = useState({ page: 1, actor: '', action: '' });
  const narrow = (change: Partial<typeof filter>): void => setFilter({ ...filter, page: 1, ...change });
  const audit = usePagedCall('listAudit', { ...filter, limit: PER_PAGE });
  return (
    <Card title="Audit log" description="Sign-ins, changes, scans and deletions, newest first." flush>
      <Toolbar>
        <SearchBox
          label="Who (whole address)"
          value={filter.actor}
          onChange={(actor) => narrow({ actor: actor.trim().slice(0, 254) })}
        />
        <SearchBox
          label="Action, such as user or user.role"
          value={filter.action}
          onChange={(action) => narrow({ action: action.trim().slice(0, 100) })}
        />
      </Toolbar>
      <Loaded query={audit} what="the audit log">
        {({ entries, ...paging }) => (
          <>
            <Table label="Audit log" columns={['When', 'Who', 'Action', 'Subject', 'From']}>
              {entries.map(({ id, at, actor, action, subject, detail, source }) => (
                <Row key={id}>
                  <Td className="whitespace-nowrap text-muted">{formatDateTime(at)}</Td>
                  <Td title={actor} className="max-w-56 truncate font-medium">
                    {actor}
                  </Td>
                  <Td className="whitespace-nowrap font-mono text-xs">{action}</Td>
                  <Td className="wrap-anywhere min-w-56">
                    {subject} <span className="text-muted">{detail}</span>
                  </Td>
                  <Td className="whitespace-nowrap text-muted">{source ?? 'Command line'}</Td>
                </Row>
              ))}
            </Table>
            {entries.length === 0 && <EmptyState icon={SearchX} title="No entry matches" />}
            <Pager {...paging} onPage={(page) => narrow({ page })} />
          </>
        )}
      </Loaded>
    </Card>
  );
}
