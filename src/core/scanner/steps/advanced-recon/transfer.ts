import { randomInt } from 'node:crypto';
import dnsPacket from 'dns-packet';
import type { BufferedSocket } from '../../../platform/net/buffered-socket.js';
import { type DnsRecord, rcodeOf, recordsOf } from '../../../platform/net/dns-query/answer.js';
import { NetError, noResponseWithin } from '../../../platform/net/errors.js';
import { dnsFrameLength, dnsResponseIn } from '../../protocols/services/dns.js';

const MAX_RECORDS = 100_000;
const MAX_ADDRESSES = 16;
const TIMEOUTS_IN_ALL = 2;
const HOST_RECORDS = ['A', 'AAAA', 'CNAME'];
const REFUSALS = ['REFUSED', 'NOTAUTH', 'NOTIMP', 'FORMERR', 'NXDOMAIN', 'NOERROR'];

/** What is kept of a zone: its size and its hosts. */
export interface Transfer {
  soa: DnsRecord;
  records: number;
  /** With their addresses. */
  names: Map<string, string[]>;
  isWhole: boolean;
}

/** Undefined if the server refuses, which some do by hanging up. */
export async function transfer(
  zone: string,
  socket: BufferedSocket,
  timeoutMs: number,
): Promise<Transfer | undefined> {
  const id = randomInt(0x10000);
  socket.write(dnsPacket.streamEncode({ id, questions: [{ name: zone, type: 'AXFR' }] }));
  let result: Transfer | undefined;

  for await (const frame of framesOf(socket, timeoutMs, () => result !== undefined)) {
    const response = dnsResponseIn(frame);
    if (response?.id !== id || (rcodeOf(response) !== 'NOERROR' && !REFUSALS.includes(rcodeOf(response)))) {
      if (result) break;
      throw new NetError(
        'protocol',
        `The server's response to the transfer was ${response ? rcodeOf(response) : 'unreadable'}`,
      );
    }
    for (const record of recordsOf(response.answers)) {
      const isSoa = record.type === 'SOA' && record.name === zone;
      if (isSoa && result) return { ...result, isWhole: true };
      if (isSoa) result = { soa: record, records: 0, names: new Map(), isWhole: false };
      if (!result) return undefined;
      result.records++;
      if (record.name.endsWith(`.${zone}`)) noteHost(record, result.names);
    }
    if (!result || result.records >= MAX_RECORDS) break;
  }
  // A lone SOA record is what any query would get.
  return result && result.records > 1 ? result : undefined;
}

function noteHost({ name, type, value }: DnsRecord, names: Transfer['names']): void {
  if (!HOST_RECORDS.includes(type) || !/^[\w.-]+$/.test(name)) return;
  const addresses = names.get(name) ?? [];
  if (type !== 'CNAME' && addresses.length < MAX_ADDRESSES) addresses.push(value);
  names.set(name, addresses);
}

async function* framesOf(
  socket: BufferedSocket,
  timeoutMs: number,
  hasBegun: () => boolean,
): AsyncGenerator<Buffer> {
  const endsAt = performance.now() + TIMEOUTS_IN_ALL * timeoutMs;
  let stream = Buffer.alloc(0);
  while (performance.now() < endsAt) {
    const { data, end } = await socket.read(() => true, timeoutMs);
    stream = Buffer.concat([stream, data]);
    for (let length = dnsFrameLength(stream); length !== undefined; length = dnsFrameLength(stream)) {
      yield stream.subarray(0, length);
      stream = stream.subarray(length);
    }
    if (end === 'closed') return;
    if (end === 'timeout') break;
  }
  if (!hasBegun()) throw noResponseWithin(timeoutMs);
}
