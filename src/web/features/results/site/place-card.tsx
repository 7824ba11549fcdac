import type { ReactNode } from 'react';
import { inDashboardWords } from '../../../../core/shared/catalogue/dashboard-wording.js';
import { plural } from '../../../../core/shared/catalogue/units.js';
import {
  describePlaceCounts,
  PLACE_STATUSES,
  type SitePlace,
} from '../../../../core/shared/contracts/index.js';
import * as ui from '../../../components/index.js';
import { Mono } from '../list-card.js';
import { PlaceStatusBadge } from './place-status.js';

function List({ title, items }: { title: string; items: ReactNode[] }): ReactNode {
  return (
    items.length > 0 && (
      <ui.Section title={title}>
        <ul className="flex flex-col gap-1.5">
          {items.map((item, index) => (
            <li key={index}>{item}</li>
          ))}
        </ul>
      </ui.Section>
    )
  );
}

function Checks({ checks }: { checks: string[] }): ReactNode {
  return (
    checks.length > 0 && (
      <details className="text-muted text-xs">
        <summary className="cursor-pointer py-1">{plural(checks.length, 'check')}</summary>
        {checks.join(', ')}
      </details>
    )
  );
}

/** What was tested at one place, and what was not. */
export function PlaceCard({ place, scanId }: { place: SitePlace; scanId: string }): ReactNode {
  const { url, status, total, responses, probed, checks } = place;
  const findings = place.findings.map(({ id, title, severity, parameter }) => (
    <span key={id} className="flex items-start gap-2">
      <ui.SeverityBadge severity={severity} />
      <ui.TextLink to={`/results/${scanId}?finding=${id}`}>
        {parameter ? `${title} (${parameter})` : title}
      </ui.TextLink>
    </span>
  ));
  const withheld = place.withheld.map(({ id, method, reason }) => (
    <span key={id}>
      <Mono>{method}</Mono> {reason}
    </span>
  ));
  const untested = place.untested.map(({ inputs, checks, reason }) => (
    <div key={reason}>
      <Mono>{inputs.join(', ')}</Mono>
      <p>{inDashboardWords(reason)}</p>
      <Checks checks={checks} />
    </div>
  ));
  return (
    <ui.Card title="Chosen place">
      <div className="wrap-anywhere flex flex-col gap-4 text-sm">
        <div className="flex flex-col items-start gap-1.5">
          <Mono>{url}</Mono>
          {status && <PlaceStatusBadge status={status} />}
          <p className="text-muted">
            {status ? PLACE_STATUSES[status].meaning : 'The scan knows it only by what lies under it.'}
          </p>
        </div>
        <ui.Facts
          facts={{
            Answered: responses.join(', '),
            Probed: probed.length > 0 && <Mono>{probed.join(', ')}</Mono>,
            Ran: checks.length > 0 && <Checks checks={checks} />,
            'In all': total && describePlaceCounts(total.places),
          }}
        />
        <List title="Findings" items={findings} />
        <List title="Withheld" items={withheld} />
        {withheld.length > 0 && (
          <ui.TextLink to={`/results/${scanId}?tab=withheld`}>Choose withheld requests to test</ui.TextLink>
        )}
        <List title="Not tested" items={untested} />
        <List title="Left out under it" items={place.limits.map(inDashboardWords)} />
      </div>
    </ui.Card>
  );
}
