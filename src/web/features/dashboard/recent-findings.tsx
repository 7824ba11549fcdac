import { Bug } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router-dom';
import { useCall } from '../../api/hooks.js';
import * as ui from '../../components/index.js';
import { sentenceCase } from '../../support/format.js';
import { useProject } from '../projects/current-project.js';

const FINDINGS_SHOWN = 10;

export function RecentFindings(): ReactNode {
  const { project } = useProject();
  const recent = useCall('listRecentFindings', { project: project.id, limit: FINDINGS_SHOWN });
  return (
    <ui.Card title="Recent Findings" actions={<ui.MoreLink to="/findings">All findings</ui.MoreLink>} flush>
      <ui.LoadedList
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
                <ui.FindingLine {...finding} />
                {status !== 'open' && <ui.Badge>{sentenceCase(status)}</ui.Badge>}
              </Link>
            </li>
          ))
        }
      </ui.LoadedList>
    </ui.Card>
  );
}
