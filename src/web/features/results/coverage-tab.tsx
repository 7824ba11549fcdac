import { ListChecks } from 'lucide-react';
import { type ReactNode, useMemo } from 'react';
import { inDashboardWords } from '../../../core/shared/catalogue/dashboard-wording.js';
import { plural } from '../../../core/shared/catalogue/units.js';
import {
  type Coverage,
  isGap,
  limitsOfData,
  type Refusal,
  type ScanOverview,
  STEP_CATALOGUE,
  STEP_IDS,
} from '../../../core/shared/contracts/index.js';
import * as ui from '../../components/index.js';
import { namesOfSteps } from '../scans/names.js';
import { StepStatus } from '../scans/step-status.js';
import { CleanupCard } from './cleanup-card.js';
import { ListCard, Mono } from './list-card.js';

const COVERAGE_COLUMNS: ui.Column<Coverage>[] = [
  { name: 'Outcome', className: 'w-27', cell: ({ status }) => <StepStatus status={status} /> },
  {
    name: 'Step',
    className: 'w-56 max-md:hidden',
    cell: ({ step, checks }) => (
      <>
        {STEP_CATALOGUE[step].name}
        <p className="truncate text-muted text-xs" title={checks.join(', ')}>
          {checks.length <= 1 ? checks[0] : plural(checks.length, 'check')}
        </p>
      </>
    ),
  },
  {
    name: 'Place and reason',
    cell: ({ place, reason }) => (
      <>
        <Mono>{place}</Mono>
        <p className="text-muted">{reason}</p>
      </>
    ),
  },
];

const REFUSAL_COLUMNS: ui.Column<Refusal>[] = [
  { name: 'Place', cell: ({ place }) => <Mono>{place}</Mono> },
  {
    name: 'Reason',
    cell: ({ reason, allow_with }) => (
      <>
        {reason}
        {allow_with && <p className="text-muted text-xs">To allow it: {allow_with}</p>}
      </>
    ),
  },
];

const textOfCoverage = ({ step, place, status, reason, checks }: Coverage): string =>
  [STEP_CATALOGUE[step].name, place, status, reason, ...checks].join(' ');
const textOfRefusal = ({ place, reason }: Refusal): string => `${place} ${reason}`;

function describeAdvisories(advisories: ScanOverview['advisories'], at: string): string | undefined {
  if (advisories.length === 0) return undefined;
  const dated = advisories.map(({ name, updated_at }) => `${name} of ${updated_at.slice(0, 10)}`);
  const limits = limitsOfData(advisories, at).map(inDashboardWords);
  return [`${dated.join(', ')}.`, ...limits].join(' ');
}

function Plan({ overview: { scan, scope, coverage, advisories } }: { overview: ScanOverview }): ReactNode {
  const unchosen = STEP_IDS.filter((id) => id !== 'ai' && !scan.steps.some((step) => step.id === id));
  const tested = new Set(coverage.filter(({ status }) => status === 'completed').map(({ place }) => place));
  return (
    <div className="grid grid-cols-1 gap-4 lg:grid-cols-2">
      <ui.Card title="Steps">
        <ul className="flex flex-col gap-1.5 text-sm">
          {scan.steps.map(({ id, status, reason }) => (
            <li key={id}>
              <div className="flex justify-between gap-3">
                {STEP_CATALOGUE[id].name}
                <StepStatus status={status} />
              </div>
              <p className="wrap-anywhere text-muted text-xs">{reason}</p>
            </li>
          ))}
        </ul>
      </ui.Card>
      <ui.Card title="Scope">
        <ui.Facts
          facts={{
            Targets: scan.targets.join(', '),
            'Also in scope': scope.included.join(', '),
            Excluded: scope.excluded.join(', '),
            Ports: scope.ports,
            'Signed in': scope.identities.join(', ') || 'No. What lies behind a sign-in was not tested.',
            Tested: plural(tested.size, 'place'),
            Advisories: describeAdvisories(advisories, scan.finished_at ?? new Date().toISOString()),
            'Steps not run': namesOfSteps(unchosen),
          }}
        />
      </ui.Card>
    </div>
  );
}

export function CoverageTab({ overview }: { overview: ScanOverview }): ReactNode {
  const { coverage, scan } = overview;
  const untested = useMemo(
    () => [...coverage.filter(isGap), ...coverage.filter(({ status }) => status === 'skipped')],
    [coverage],
  );
  if (scan.kind === 'import') {
    return (
      <ui.Card flush>
        <ui.EmptyState
          icon={ListChecks}
          title="An import has no coverage"
          text="Another tool's report says what it found, and not what it left untested."
        />
      </ui.Card>
    );
  }
  return (
    <div className="flex flex-col gap-4">
      <ListCard
        title="What was not tested, and why"
        description="Partial and failed leave a scan incomplete. Skipped does not apply, or lies past a bound of the plan."
        items={untested}
        columns={COVERAGE_COLUMNS}
        textOf={textOfCoverage}
      />
      <Plan overview={overview} />
      <ListCard
        title="Met, but not contacted"
        items={overview.refused}
        columns={REFUSAL_COLUMNS}
        textOf={textOfRefusal}
      />
      <CleanupCard overview={overview} />
    </div>
  );
}
