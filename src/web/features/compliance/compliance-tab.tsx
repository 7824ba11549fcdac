import { CircleCheck, CircleDashed, CircleX, Scale, X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { formatNumber, plural } from '../../../core/shared/catalogue/units.js';
import {
  type Assessment,
  COMPLIANCE_STATUS_NAMES,
  countedIn,
  NO_CERTIFICATION,
  type Requirement,
} from '../../../core/shared/contracts/index.js';
import { useAction, useCall } from '../../api/hooks.js';
import * as ui from '../../components/index.js';
import { useProject } from '../projects/current-project.js';
import { ComplianceConfiguration } from './configuration.js';
import { Frameworks } from './frameworks.js';
import { ComplianceReports } from './reports.js';
import { RequirementDialog } from './requirement-dialog.js';
import { RequirementsTable } from './requirements-table.js';

const COUNTED = [
  { status: 'compliant', icon: CircleCheck },
  { status: 'partial', icon: CircleDashed },
  { status: 'non-compliant', icon: CircleX },
] as const;

const NOTICES_SHOWN = 3;

function Summary({ score, frameworks }: Assessment): ReactNode {
  const counted = countedIn(frameworks);
  const sumOf = (key: 'assessed' | 'total'): string =>
    formatNumber(counted.reduce((sum, each) => sum + each[key], 0));
  return (
    <ui.StatGrid>
      <ui.StatTile
        label="Overall Compliance"
        icon={Scale}
        value={score === null ? '–' : `${score}%`}
        note={`${sumOf('assessed')} of ${sumOf('total')} requirements assessed`}
      />
      {COUNTED.map(({ status, icon }) => (
        <ui.StatTile
          key={status}
          label={COMPLIANCE_STATUS_NAMES[status]}
          icon={icon}
          value={counted.filter((each) => each.status === status).length}
          note={`Of ${plural(counted.length, 'framework')}`}
        />
      ))}
    </ui.StatGrid>
  );
}

function Notices(): ReactNode {
  const { project } = useProject();
  const { data } = useCall('listComplianceNotices', { project: project.id, limit: NOTICES_SHOWN });
  const dismiss = useAction('dismissComplianceNotices', {
    refreshes: ['listComplianceNotices'],
    failure: 'Failed to dismiss',
  });
  if (!data?.total) return null;
  const all = project.can_change && (
    <ui.ConfirmButton
      size="sm"
      question={{
        title: `Dismiss ${plural(data.total, 'notice')}?`,
        description: 'They go for everyone in the project, also those not shown here, and do not come back.',
        action: 'Dismiss',
      }}
      onConfirm={() => dismiss.mutate({ project: project.id })}
    >
      Dismiss All
    </ui.ConfirmButton>
  );
  return (
    <ui.Card title={`Alerts and Reminders (${formatNumber(data.total)})`} actions={all} flush>
      <ul className="divide-y">
        {data.notices.map(({ id, at, severity, title, text }) => (
          <ui.ListRow
            key={id}
            title={title}
            badges={<ui.SeverityBadge severity={severity} />}
            actions={
              project.can_change && (
                <ui.IconButton
                  label={`Dismiss: ${title}`}
                  icon={X}
                  onClick={() => dismiss.mutate({ project: project.id, id })}
                />
              )
            }
          >
            <p>
              {text} <ui.TimeAgo at={at} />
            </p>
          </ui.ListRow>
        ))}
      </ul>
    </ui.Card>
  );
}

function Assessed({ assessment }: { assessment: Assessment }): ReactNode {
  const [opened, open] = useState<Pick<Requirement, 'framework' | 'id'>>();
  const { frameworks } = assessment;
  const framework = frameworks.find(({ id }) => id === opened?.framework);
  const requirement = framework?.requirements.find(({ id }) => id === opened?.id);
  const tabs: ui.Tab[] = [
    { id: 'frameworks', label: 'Frameworks', content: <Frameworks frameworks={frameworks} onOpen={open} /> },
    {
      id: 'requirements',
      label: 'Requirements',
      content: <RequirementsTable frameworks={frameworks} onOpen={open} />,
    },
    { id: 'reports', label: 'Reports', content: <ComplianceReports frameworks={frameworks} /> },
    {
      id: 'configuration',
      label: 'Configuration',
      content: <ComplianceConfiguration frameworks={frameworks} />,
    },
  ];
  return (
    <div className="flex flex-col gap-4">
      <Summary {...assessment} />
      <Notices />
      <ui.Tabs label="Compliance" tabs={tabs} phoneColumns={2} />
      <p className="text-muted text-xs">{NO_CERTIFICATION} What is not assessed lowers a score.</p>
      {framework && requirement && (
        <RequirementDialog
          framework={framework.name}
          requirement={requirement}
          onClose={() => open(undefined)}
        />
      )}
    </div>
  );
}

export function ComplianceTab(): ReactNode {
  const assessment = useCall('getCompliance', { project: useProject().project.id });
  return (
    <ui.Loaded query={assessment} what="the assessment" rows={8}>
      {(loaded) => <Assessed assessment={loaded} />}
    </ui.Loaded>
  );
}
