import { Bug } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router-dom';
import { useCall } from '../../api/hooks.js';
import { Badge } from '../../components/badge.js';
import { ButtonLink } from '../../components/button.js';
import { Card } from '../../components/card.js';
import { List } from '../../components/list-row.js';
import { SeverityBadge } from '../../components/severity.js';
import { EmptyState, Loaded } from '../../components/states.js';
import { sentenceCase } from '../../support/format.js';
import { useProject } from '../projects/current-project.js';

const FINDINGS_SHOWN = 10;

export function RecentFindings(): ReactNode {
  const { project } = useProject();
  const recent = useCall('listRecentFindings', { project: project.id, limit: FINDINGS_SHOWN });
  const all = (
    <ButtonLink to="/findings" size="sm" variant="ghost" className="-my-1 -mr-2">
      All findings
    </ButtonLink>
  );
  return (
    <Card title="Recent Findings" actions={all} flush>
      <Loaded query={recent} what="the findings">
        {({ findings }) => (
          <List
            empty={
              <EmptyState
                icon={Bug}
                title="No findings recorded"
                text="They come from scans and imports. A scan's results say what it did and did not test."
              />
            }
          >
            {findings.map(({ id, scan_id, severity, title, location, status }) => (
              <li key={id}>
                <Link
                  to={`${scan_id ? `/results/${scan_id}` : '/findings'}?finding=${id}`}
                  className="flex items-center gap-3 px-4 py-2 -outline-offset-2 hover:bg-canvas"
                >
                  <span className="flex w-19 shrink-0">
                    <SeverityBadge severity={severity} />
                  </span>
                  <span className="min-w-0 flex-1">
                    <span className="block truncate font-medium text-sm">{title}</span>
                    <span className="block truncate text-muted text-xs">{location}</span>
                  </span>
                  {status !== 'open' && <Badge>{sentenceCase(status)}</Badge>}
                </Link>
              </li>
            ))}
          </List>
        )}
      </Loaded>
    </Card>
  );
}
