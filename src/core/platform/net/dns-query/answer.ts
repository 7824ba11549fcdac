import type { Answer, DecodedPacket, OptAnswer, RecordType } from 'dns-packet';
import { NetError } from '../errors.js';

export type { RecordType };

export interface DnsRecord {
  /** In lower case and without the last dot, as are the names in `value`. */
  name: string;
  type: RecordType;
  ttl: number;
  /** As in a zone file, but the strings of a TXT record are joined and bear no quotes. */
  value: string;
}

export interface DnsAnswer {
  name: string;
  type: RecordType;
  /** `NOERROR`, `NXDOMAIN`, `SERVFAIL`, `REFUSED` and so on. After CNAMEs, the code applies to the last name. */
  rcode: string;
  isAuthoritative: boolean;
  offersRecursion: boolean;
  /** The resolver says that it has validated the answer with DNSSEC. */
  isValidated: boolean;
  /** The names that CNAME records led to, in order. */
  aliases: string[];
  /** Those of the type asked for, at the end of the aliases. */
  records: DnsRecord[];
  /** None where the name does not exist. */
  authorities: DnsRecord[];
}

const MAX_CHAIN_LENGTH = 16;

export function rcodeOf(packet: DecodedPacket): string {
  return (packet as DecodedPacket & { rcode: string }).rcode;
}

export function answerOf(name: string, type: RecordType, packet: DecodedPacket): DnsAnswer {
  const all = recordsOf(packet.answers);
  const aliases: string[] = [];
  let owner = name;
  while (type !== 'CNAME' && aliases.length < MAX_CHAIN_LENGTH) {
    const alias = all.find((record) => record.type === 'CNAME' && record.name === owner);
    if (!alias || aliases.includes(alias.value)) break;
    owner = alias.value;
    aliases.push(owner);
  }
  return {
    name,
    type,
    rcode: rcodeOf(packet),
    isAuthoritative: packet.flag_aa,
    offersRecursion: packet.flag_ra,
    isValidated: packet.flag_ad,
    aliases,
    records: all.filter((record) => record.type === type && record.name === owner),
    authorities: recordsOf(packet.authorities),
  };
}

/** Whether the answer is conclusive: it has the records, or says that there are none. */
export function isConclusive({ rcode }: Pick<DnsAnswer, 'rcode'>): boolean {
  return rcode === 'NOERROR' || rcode === 'NXDOMAIN';
}

/** Throws for an inconclusive answer, so that it is not taken for "no such record". */
export function conclusive(answer: DnsAnswer): DnsAnswer {
  if (isConclusive(answer)) return answer;
  throw new NetError('dns', `The resolver answered ${answer.rcode} for ${answer.name} ${answer.type}`);
}

export function recordsOf(answers: readonly Answer[] = []): DnsRecord[] {
  return answers
    .filter((answer) => answer.type !== 'OPT')
    .map((answer) => ({
      name: answer.name.toLowerCase(),
      type: answer.type,
      ttl: answer.ttl ?? 0,
      value: textOf(answer),
    }));
}

function textOf({ type, data }: Exclude<Answer, OptAnswer>): string {
  switch (type) {
    case 'TXT':
      return Buffer.concat([data].flat().map((part) => Buffer.from(part))).toString();
    case 'MX':
      return `${data.preference} ${data.exchange.toLowerCase()}`;
    case 'SRV':
      return `${data.priority} ${data.weight} ${data.port} ${data.target.toLowerCase()}`;
    case 'SOA':
      return `${data.mname} ${data.rname} ${data.serial} ${data.refresh} ${data.retry} ${data.expire} ${data.minimum}`.toLowerCase();
    case 'CAA':
      return `${data.flags} ${data.tag} "${data.value}"`;
    case 'DS':
      return `${data.keyTag} ${data.algorithm} ${data.digestType} ${data.digest.toString('hex')}`;
    case 'DNSKEY':
      return `${data.flags} 3 ${data.algorithm} ${data.key.toString('base64')}`;
  }
  if (typeof data === 'string') return data.toLowerCase();
  return Buffer.isBuffer(data) ? fieldOf(data) : Object.values(data).map(fieldOf).join(' ');
}

function fieldOf(field: unknown): string {
  return Buffer.isBuffer(field) ? field.toString('hex') : String(field);
}
