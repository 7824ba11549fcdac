import { Bug, CircleCheck, CircleDot, OctagonAlert, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { formatNumber } from '../../../core/shared/catalogue/units.js';
import type { ListedFinding, Statistics } from '../../../core/shared/contracts/index.js';
import { useCall } from '../../api/hooks.js';
import * as ui from '../../components/index.js';
import { useQueryString } from '../../support/query.js';
import { useProject } from '../projects/current-project.js';
import { AssetLink } from './asset-link.js';
import type { ColumnsOf } from './findings-table.js';
import { nameOfSource } from './names.js';
import { ProjectFindings } from './project-findings.js';

function Figures(): ReactNode {
  const statistics = useCall('getStatistics', { project: useProject().project.id });
  const { data } = statistics;
  const isUntested = data?.risk_score === null;
  const countOf = (pick: (all: Statistics) => number): ReactNode =>
    isUntested ? '–' : ui.countIn(statistics, pick);
  const investigated = isUntested
    ? 'Not tested yet'
    : data && `${formatNumber(data.by_status.investigating)} under investigation`;
  return (
    <ui.StatGrid>
      <ui.StatTile
        label="Total"
        icon={Bug}
        value={countOf((all) => all.total_findings)}
        note="Of every status"
      />
      <ui.StatTile
        label="Critical"
        icon={OctagonAlert}
        value={countOf((all) => all.open_by_severity.critical)}
        note="Still open"
      />
      <ui.StatTile
        label="High"
        icon={TriangleAlert}
        value={countOf((all) => all.open_by_severity.high)}
        note="Still open"
      />
      <ui.StatTile
        label="Open"
        icon={CircleDot}
        value={countOf((all) => all.open_findings)}
        note={investigated}
      />
      <ui.StatTile
        label="Resolved"
        icon={CircleCheck}
        value={countOf((all) => all.by_status.resolved)}
        note="By a test or a person"
      />
    </ui.StatGrid>
  );
}

function DetailsButton({ id }: { id: string }): ReactNode {
  const [, change] = useQueryString();
  return (
    <ui.Button size="sm" onClick={() => change({ finding: id })}>
      Details
    </ui.Button>
  );
}

const columnsOf: ColumnsOf<ListedFinding> = ({ finding, severity, status }) => [
  finding,
  { ...severity, className: 'w-22 max-sm:hidden' },
  {
    name: 'Asset',
    className: 'w-36 max-lg:hidden',
    cell: (row) => (
      <p className="truncate">
        <AssetLink finding={row} />
      </p>
    ),
  },
  { ...status, className: 'w-36 max-sm:hidden' },
  {
    name: 'Discovered',
    className: 'w-28 text-muted max-xl:hidden',
    cell: ({ first_seen_at }) => <ui.TimeAgo at={first_seen_at} />,
  },
  {
    name: 'Source',
    className: 'w-20 text-muted max-xl:hidden',
    cell: ({ sources }) => {
      const names = sources.map(nameOfSource).join(', ');
      return (
        <p className="truncate" title={names}>
          {names}
        </p>
      );
    },
  },
  {
    name: 'Actions',
    className: 'w-22 text-right max-lg:hidden',
    cell: ({ id }) => <DetailsButton id={id} />,
  },
];

export default function SecurityFindingsPage(): ReactNode {
  return (
    <ProjectFindings
      title="Security Findings"
      actions={<ui.BackToDashboard />}
      layout="dialog"
      searchesFullText
      columnsOf={columnsOf}
      noMatchTitle="No security findings found matching your criteria"
      failureTitle="Failed to load security findings"
    >
      <Figures />
    </ProjectFindings>
  );
}
