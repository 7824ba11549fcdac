import type { DnsAnswer } from '../../platform/net/dns-query/answer.js';
import { parseTarget } from '../../platform/net/target.js';
import type { Evidence } from '../../shared/contracts/finding.js';
import { shellLine, truncate } from '../../shared/support/text.js';
import type { Plan } from '../engine/plan.js';

const MAX_RECORD_LENGTH = 1000;
const MAX_RECORDS = 20;
const MAX_ANSWERS = 15;

/** The answers as `dig` would show them. The command repeats the first, at the resolver that was asked. */
export function dnsEvidence(
  summary: string,
  answers: readonly [DnsAnswer, ...DnsAnswer[]],
  resolver: Plan['resolver'],
): Evidence {
  const server = resolver === null ? undefined : parseTarget(resolver);
  const at = server?.kind === 'service' ? [`@${server.host}`, '-p', String(server.port)] : [];
  const [{ name, type }] = answers;
  return {
    summary: truncate(summary, MAX_RECORD_LENGTH),
    exchanges: answers.slice(0, MAX_ANSWERS).map(exchangeOf),
    command: shellLine('dig', ...at, name, type),
  };
}

function exchangeOf({ name, type, rcode, aliases, records }: DnsAnswer): Evidence['exchanges'][number] {
  const lines = [
    ...aliases.map((alias, index) => `${aliases[index - 1] ?? name} CNAME ${alias}`),
    ...records.map((record) => `${record.name} ${record.type} ${truncate(record.value, MAX_RECORD_LENGTH)}`),
  ];
  return {
    request: `${name} ${type}`,
    response: [lines.length === 0 ? `${rcode}, no records` : rcode, ...lines.slice(0, MAX_RECORDS)].join(
      '\n',
    ),
  };
}

/** As a report lists them. */
export function listedRecords({ records }: DnsAnswer): DnsAnswer['records'] {
  return records.map((record) => ({ ...record, value: truncate(record.value, 4 * MAX_RECORD_LENGTH) }));
}
