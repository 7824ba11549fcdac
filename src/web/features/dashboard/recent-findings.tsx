import { Bug } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router-dom';
import { useCall } from '../../api/hooks.js';
import { Badge } from '../../components/badge.js';
import { MoreLink } from '../../components/button.js';
import { Card } from '../../components/card.js';
import { FindingLine } from '../../components/severity-list.js';
import { LoadedList } from '../../components/states.js';
import { sentenceCase } from '../../support/format.js';
import { useProject } from '../projects/current-project.js';

const FINDINGS_SHOWN = 10;

export function RecentFindings(): ReactNode {
  const { project } = useProject();
  const recent = useCall('listRecentFindings', { project: project.id, limit: FINDINGS_SHOWN });
  return (
    <Card title="Recent Findings" actions={<MoreLink to="/findings">All findings</MoreLink>} flush>
      <LoadedList
        query={recent}
        what="the findings"
        empty={{
          icon: Bug,
          title: 'No findings recorded',
          text: "They come from scans and imports. A scan's results say what it did and did not test.",
        }}
      >
        {({ findings }) =>
          findings.map(({ id, scan_id, status, ...finding }) => (
            <li key={id}>
              <Link
                to={`${scan_id ? `/results/${scan_id}` : '/findings'}?finding=${id}`}
                className="flex items-center gap-3 px-4 py-2 -outline-offset-2 hover:bg-canvas"
              >
                <FindingLine {...finding} />
                {status !== 'open' && <Badge>{sentenceCase(status)}</Badge>}
              </Link>
            </li>
          ))
        }
      </LoadedList>
    </Card>
  );
}
