import type { ReactNode } from 'react';
import { Link } from 'react-router-dom';
import { plural } from '../../../core/shared/catalogue/units.js';
import type { FindingDetail, Ticket } from '../../../core/shared/contracts/index.js';
import * as ui from '../../components/index.js';
import { DueDate } from './badges.js';

function FilterLink({ filter, value }: { filter: string; value: string }): ReactNode {
  return (
    <Link to={`/findings?${new URLSearchParams({ [filter]: value })}`} className="link mr-2">
      {value}
    </Link>
  );
}

function TicketLink({ ticket: { url, tracker, state, error } }: { ticket: Ticket }): ReactNode {
  return (
    <p className="wrap-anywhere">
      {url ? <ui.ExternalLink url={url} /> : tracker} · {state}
      {error && <span className="text-danger"> · {error}</span>}
    </p>
  );
}

function joined(...parts: (string | null | false | undefined)[]): string {
  return parts.filter(Boolean).join(' · ');
}

type FactList = Record<string, ReactNode>;

/** Where the flaw is, and what kind it is. */
export function technicalFacts(finding: FindingDetail): FactList {
  const { component, parameter, cvss } = finding;
  return {
    Parameter: parameter && <code className="text-xs">{parameter}</code>,
    Component:
      component &&
      joined(
        component.name,
        component.version,
        component.distribution && `built by ${component.distribution}`,
        component.fixed_version && `fixed in ${component.fixed_version}`,
      ),
    Identifiers: joined(...finding.cve, ...finding.cwe.map((id) => `CWE-${id}`)),
    CVSS: joined(cvss?.toFixed(1), finding.cvss_vector),
  };
}

/** The finding's triage, and its sources. */
export function handlingFacts(finding: FindingDetail): FactList {
  const { assignee, due_at, original_severity, tickets } = finding;
  return {
    'Reported as': original_severity && joined(original_severity, finding.severity_reason),
    'Accepted until': finding.accepted_until,
    Reason: finding.status_reason,
    Assignee: assignee && <FilterLink filter="assignee" value={assignee} />,
    Due: due_at && <DueDate day={due_at} />,
    Ticket:
      tickets.length > 0 && tickets.map((ticket) => <TicketLink key={ticket.tracker_id} ticket={ticket} />),
    Check: <FilterLink filter="check" value={finding.check} />,
    'Found by': finding.sources.map((source) => <FilterLink key={source} filter="source" value={source} />),
    Seen:
      finding.sightings.length === 1 ? (
        <ui.TimeAgo at={finding.first_seen_at} />
      ) : (
        <>
          {plural(finding.sightings.length, 'time')}, first <ui.TimeAgo at={finding.first_seen_at} /> and last{' '}
          <ui.TimeAgo at={finding.last_seen_at} />
        </>
      ),
    ID: <code className="text-xs">{finding.id}</code>,
  };
}
