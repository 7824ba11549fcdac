import { Info } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { plural } from '../../../core/shared/catalogue/units.js';
import {
  COMPLIANCE_STATUS_NAMES,
  type Framework,
  type FrameworkId,
  type Requirement,
  type RequirementStatus,
} from '../../../core/shared/contracts/index.js';
import * as ui from '../../components/index.js';
import { formatDate } from '../../support/format.js';
import { ComplianceBadge, requirementsOf, SCORE_COLOURS } from './badges.js';

const ORDER: RequirementStatus[] = [
  'non-compliant',
  'in-progress',
  'compliant',
  'not-assessed',
  'not-applicable',
];

interface FrameworksProps {
  frameworks: Framework[];
  onOpen: (requirement: Requirement) => void;
}

function RequirementsDialog({
  framework,
  frameworks,
  onOpen,
  onClose,
}: FrameworksProps & { framework: Framework; onClose: () => void }): ReactNode {
  const requirements = requirementsOf(framework, frameworks);
  return (
    <ui.Dialog shape="lg" title={framework.name} description={framework.description} onClose={onClose}>
      <div className="flex flex-col gap-5">
        {ORDER.map((status) => {
          const own = requirements.filter((each) => each.status === status);
          return (
            own.length > 0 && (
              <ui.Section key={status} title={`${COMPLIANCE_STATUS_NAMES[status]} (${own.length})`}>
                <ul className="divide-y rounded-lg border">
                  {own.map((each) => (
                    <li key={`${each.framework} ${each.id}`}>
                      <button
                        type="button"
                        className="flex w-full items-center gap-3 px-3 py-2 text-left -outline-offset-2 hover:bg-canvas"
                        onClick={() => onOpen(each)}
                      >
                        <span className="min-w-16 shrink-0 font-mono text-muted text-xs">
                          {each.framework !== framework.id && `${each.framework} `}
                          {each.id}
                        </span>{' '}
                        <span className="mr-auto">{each.title}</span>
                        {each.finding_count > 0 && (
                          <ui.Badge tone="danger">{plural(each.finding_count, 'finding')}</ui.Badge>
                        )}
                      </button>
                    </li>
                  ))}
                </ul>
              </ui.Section>
            )
          );
        })}
      </div>
    </ui.Dialog>
  );
}

function FrameworkCard({ framework, onView }: { framework: Framework; onView: () => void }): ReactNode {
  const { name, description, category, summarises, status, score } = framework;
  const { assessed, completed, total, unit, last_assessment, next_due } = framework;
  const actions = (
    <>
      {summarises.length > 0 ? (
        <ui.Badge tone="accent">Summary</ui.Badge>
      ) : (
        <ComplianceBadge status={status} />
      )}
      <ui.Tooltip text={description}>
        <button
          type="button"
          aria-label={`About ${name}`}
          className="grid size-6 place-items-center rounded-md text-muted"
          onClick={onView}
        >
          <Info />
        </button>
      </ui.Tooltip>
    </>
  );
  return (
    <ui.Card
      title={name}
      description={summarises.length > 0 ? 'Of ECC, PDPL and SAMA' : category}
      actions={actions}
    >
      <div className="flex flex-col gap-2 text-muted text-xs">
        <p className="font-semibold text-2xl text-ink tabular-nums">{score === null ? '–' : `${score}%`}</p>
        <ui.Meter
          label={`Score of ${name}`}
          value={score ?? 0}
          colour={SCORE_COLOURS[summarises.length > 0 ? 'not-assessed' : status]}
        />
        <p>
          {completed} compliant and {assessed} assessed, of {total} {unit}
        </p>
        <p>
          Last assessment: {last_assessment ? formatDate(last_assessment) : 'none'} · Next due:{' '}
          {next_due ?? 'not scheduled'}
        </p>
        <ui.Button className="mt-1" onClick={onView}>
          View Requirements
        </ui.Button>
      </div>
    </ui.Card>
  );
}

export function Frameworks({ frameworks, onOpen }: FrameworksProps): ReactNode {
  const [viewedId, view] = useState<FrameworkId>();
  const viewed = frameworks.find(({ id }) => id === viewedId);
  return (
    <div className="grid gap-4 md:grid-cols-2 xl:grid-cols-3">
      {frameworks
        .filter(({ is_enabled }) => is_enabled)
        .map((each) => (
          <FrameworkCard key={each.id} framework={each} onView={() => view(each.id)} />
        ))}
      {viewed && (
        <RequirementsDialog
          framework={viewed}
          frameworks={frameworks}
          onOpen={onOpen}
          onClose={() => view(undefined)}
        />
      )}
    </div>
  );
}
