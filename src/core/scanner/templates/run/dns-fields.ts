import type { DnsAnswer, DnsRecord } from '../../../platform/net/dns-query/answer.js';
import { groupBy } from '../../../shared/support/group.js';
import { type Lookup, toBytes, type Value } from '../language/values.js';

const RCODES = ['NOERROR', 'FORMERR', 'SERVFAIL', 'NXDOMAIN', 'NOTIMP', 'REFUSED'];
const ENDS_IN_A_NAME = ['CNAME', 'NS', 'PTR', 'MX', 'SRV'];

/** An answer as the fields that templates read, which are written against what `dig` prints. */
export function fieldsOfAnswer({ name, type, rcode, aliases, records, authorities }: DnsAnswer): Lookup {
  const chain = aliases.map(
    (value, at): DnsRecord => ({ name: aliases[at - 1] ?? name, type: 'CNAME', ttl: 0, value }),
  );
  const answers = [...chain, ...records];
  const question = `;${name}.\tIN\t ${type}`;
  const section = (title: string, some: readonly DnsRecord[]): string[] =>
    some.length > 0 ? ['', `;; ${title} SECTION:`, ...some.map(lineOf)] : [];
  const raw = [
    `;; opcode: QUERY, status: ${rcode}, id: 0`,
    '',
    ';; QUESTION SECTION:',
    question,
    ...section('ANSWER', answers),
    ...section('AUTHORITY', authorities),
    '',
  ].join('\n');

  const fields = new Map<string, Value>([
    ...['raw', 'body', 'all'].map((key) => [key, raw] as const),
    ['host', name],
    ['rcode', RCODES.indexOf(rcode)],
    ['status_code', RCODES.indexOf(rcode)],
    ['question', question],
    ['answer', answers.map(lineOf).join('')],
    ['ns', authorities.map(lineOf).join('')],
  ]);
  for (const [kind, alike] of groupBy(answers, (record) => record.type)) {
    const values = alike.map((record) => dataOf(record).replace(/\.$/, ''));
    fields.set(kind.toLowerCase(), values.length === 1 ? (values[0] as string) : values);
  }
  return (key) => fields.get(key);
}

function lineOf(record: DnsRecord): string {
  return `${record.name}.\t${record.ttl}\tIN\t${record.type}\t${dataOf(record)}`;
}

function dataOf({ type, value }: DnsRecord): string {
  if (type === 'TXT') return `"${toBytes(value).replace(/["\\]/g, '\\$&')}"`;
  if (type === 'SOA') return value.replace(/^(\S+) (\S+)/, '$1. $2.');
  return ENDS_IN_A_NAME.includes(type) ? `${value}.` : value;
}
