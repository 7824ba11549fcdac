import { createHash } from 'node:crypto';
import type { DnsAnswer } from '../../../platform/net/dns-query/answer.js';

const DIGESTS = new Map([
  ['1', 'sha1'],
  ['2', 'sha256'],
  ['4', 'sha384'],
]);

/** What a domain's zone and its parent publish about keys and certificates. */
export interface Zone {
  domain: string;
  ds: DnsAnswer;
  keys: DnsAnswer;
  caa: DnsAnswer;
  resolver: string | null;
}

/** Whether some DS record is the digest of one of the zone's keys. A digest of an unknown type is assumed to match. */
export function isAnchored({ domain, ds, keys }: Zone): boolean {
  const owner = [...domain.split('.'), ''].map((label) => Buffer.from([label.length, ...Buffer.from(label)]));
  return ds.records.some(({ value }) => {
    const [, , kind = '', digest] = value.split(' ');
    const hash = DIGESTS.get(kind);
    const digestOf = (key: string): string =>
      createHash(hash ?? '')
        .update(Buffer.concat([...owner, keyData(key)]))
        .digest('hex');
    return hash === undefined || keys.records.some((key) => digestOf(key.value) === digest);
  });
}

function keyData(record: string): Buffer {
  const [flags = 0, protocol = 0, algorithm = 0] = record.split(' ').map(Number);
  const key = Buffer.from(record.replace(/.* /, ''), 'base64');
  return Buffer.concat([Buffer.of(flags >> 8, flags & 0xff, protocol, algorithm), key]);
}
