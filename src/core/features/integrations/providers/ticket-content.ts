import type { TicketRow } from '../../../platform/store/outbox-tables.js';
import type { Database } from '../../../platform/store/sql.js';
import { getFindingDetail } from '../../../results/findings/queries.js';
import { printableLines } from '../../../results/formats/export/common/escape.js';
import type { Verdict } from '../../../shared/contracts/finding.js';
import { listSome, printable, truncate } from '../../../shared/support/text.js';
import { assessFinding } from '../../statistics/assess-finding.js';
import type { Block } from './tracker.js';
import { markOf } from './tracker.js';

/** Together, and escaped, they stay under Jira's 32,767 characters. */
const MAX_LENGTH = { title: 240, prose: 2500, facts: 2500, exchange: 3000 };
const MAX_EXCHANGES = 3;
const MAX_PLACES = 10;

const OUTCOMES: Record<Verdict, string> = {
  fixed: 'Parapet tested this again, and the flaw is fixed.',
  still_there:
    'Parapet tested this again, and the flaw is still there. If it is not to be fixed, accept the risk in Parapet before you close this.',
  cannot_tell: 'Parapet cannot tell whether the flaw is fixed. The finding stays open there.',
};

/** The evidence was redacted before it was stored. */
export async function contentOf(
  db: Database,
  ticket: TicketRow,
  url: string | null,
): Promise<{ title: string; blocks: Block[] }> {
  const finding = await getFindingDetail(db, ticket.finding_id);
  const { fix } = await assessFinding(db, { id: finding.id, projectId: ticket.project_id });
  const { evidence, places, severity, confidence, location } = finding;
  const facts = {
    Severity: `${severity}, ${confidence}`,
    Location: location,
    Parameter: finding.parameter,
    Places: places.length > 1 && listSome(places, MAX_PLACES),
    Weakness: [...finding.cve, ...finding.cwe.map((id) => `CWE-${id}`)].join(', '),
    Finding: finding.id,
  };
  const lines = Object.entries(facts).flatMap(([name, value]) =>
    value ? `${name}: ${printable(value)}` : [],
  );
  const proof = [
    ...evidence.exchanges.slice(0, MAX_EXCHANGES).map(({ request, response }) => `${request}\n\n${response}`),
    evidence.command ?? '',
  ];
  const blocks: Block[] = [
    prose(finding.description),
    code(lines.join('\n'), MAX_LENGTH.facts),
    { kind: 'heading', text: 'Proof' },
    prose(evidence.summary),
    ...proof.map((text) => code(text, MAX_LENGTH.exchange)),
    { kind: 'heading', text: 'How to fix it' },
    prose(fix?.steps.join('\n\n') || finding.remediation),
    prose(`Close this when it is fixed. Parapet then tests it again. (${markOf(ticket)})`),
    { kind: 'link', text: url ?? '' },
  ];
  return {
    title: truncate(printable(`[${severity}] ${finding.title}: ${location}`), MAX_LENGTH.title),
    blocks: blocks.filter(({ text }) => text !== ''),
  };
}

export function verdictOf({ verdict, reason }: TicketRow, staysClosed: boolean): Block[] {
  const outcome = OUTCOMES[verdict ?? 'cannot_tell'];
  return [
    prose(staysClosed ? `${outcome} This workflow has no way to reopen the ticket.` : outcome),
    ...(reason ? [code(reason, MAX_LENGTH.exchange)] : []),
  ];
}

function prose(text: string): Block {
  return { kind: 'prose', text: truncate(printableLines(text), MAX_LENGTH.prose) };
}

function code(text: string, length: number): Block {
  return { kind: 'code', text: truncate(printableLines(text).trim(), length) };
}
