import { minuteOf } from '../../../shared/catalogue/units.js';
import type { FindingDetail, HistoryEntry } from '../../../shared/contracts/finding.js';
import { listSome, plural, printable } from '../../../shared/support/text.js';
import { printableLines } from './common/escape.js';
import { dueOf, spaced, statusOf, titleOf } from './common/finding-rows.js';
import { tableAsLines } from './text.js';

const MAX_PLACES = 10;

/** One finding in full, as plain lines. */
export function findingAsText(finding: FindingDetail): string {
  const { evidence, attachments, history } = finding;
  const exchanges = evidence.exchanges.flatMap(({ request, response }) => [
    '',
    ...marked('>', request),
    ...marked('<', response),
  ]);
  const sections: [title: string, lines: string[]][] = [
    ['Description', linesOf(finding.description)],
    [
      'Proof',
      [
        ...linesOf(evidence.summary),
        ...exchanges,
        ...(evidence.command ? ['', ...linesOf(evidence.command)] : []),
      ],
    ],
    ['Fix', linesOf(finding.remediation)],
    ['References', finding.references.map(printable)],
    [
      'Attachments',
      attachments.map(({ name, media_type, size }) =>
        printable(`${name} (${media_type}, ${plural(size, 'byte')})`),
      ),
    ],
    ['History', tableAsLines({ columns: ['When (UTC)', 'Who', 'What', 'Note'], rows: history.map(rowOf) })],
  ];
  const blocks = sections
    .filter(([, lines]) => lines.length > 0)
    .map(([title, lines]) => [title, ...lines.map((line) => line && `  ${line}`)]);
  return `${[[printable(titleOf(finding)), ...factsOf(finding)], ...blocks].map((lines) => lines.join('\n')).join('\n\n')}\n`;
}

function factsOf(finding: FindingDetail): string[] {
  const { severity, original_severity, severity_reason, component, places, change, change_reason } = finding;
  const facts = {
    Id: finding.id,
    Project: finding.project,
    Severity: original_severity
      ? `${severity} (reported as ${original_severity}: ${severity_reason})`
      : severity,
    Confidence: finding.confidence,
    Status: statusOf(finding),
    'Last test': [spaced(change), change_reason].filter(Boolean).join(': '),
    Assignee: finding.assignee,
    Due: dueOf(finding),
    Ticket: finding.tickets
      .map(({ url, tracker, state, error }) => `${url ?? tracker} (${error ?? state})`)
      .join(', '),
    Location: finding.location,
    Asset: finding.asset,
    Places: places.length > 1 ? listSome(places, MAX_PLACES) : null,
    Component: component && [component.name, component.version].filter(Boolean).join(' '),
    Weakness: [...finding.cve, ...finding.cwe.map((id) => `CWE-${id}`)].join(', '),
    CVSS: [finding.cvss, finding.cvss_vector].filter((part) => part !== null).join(' '),
    Check: finding.check,
    Sources: finding.sources.join(', '),
    Seen: `${minuteOf(finding.first_seen_at)} to ${minuteOf(finding.last_seen_at)} UTC, ${plural(finding.sightings.length, 'time')}`,
    Fingerprint: finding.fingerprint,
  };
  return Object.entries(facts).flatMap(([name, value]) =>
    value ? `  ${name.padEnd(13)}${printable(value)}` : [],
  );
}

function rowOf({ at, actor, field, value, note, scan_id }: HistoryEntry): string[] {
  const what =
    field === 'note' ? field : `${field}: ${field === 'status' ? spaced(value ?? '') : (value ?? 'nobody')}`;
  return [
    minuteOf(at),
    scan_id ? `${actor} (${scan_id})` : actor,
    what,
    note?.replace(/\s*\n\s*/g, ' ') ?? '',
  ];
}

function marked(mark: string, text: string): string[] {
  return linesOf(text).map((line) => `${mark} ${line}`.trimEnd());
}

function linesOf(text: string): string[] {
  return text === '' ? [] : printableLines(text).split('\n');
}
