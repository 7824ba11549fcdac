import dnsPacket, { type DecodedPacket, type OptAnswer, type Packet, type RecordType } from 'dns-packet';
import { NetError } from '../errors.js';

export const IDS = 65_536;

const NXDOMAIN = 3;
/** The largest UDP payload that nearly every network passes unfragmented. */
const UDP_PAYLOAD_BYTES = 1232;
const WIRE_NAME = /^(?:\.|[\x21-\x2d\x2f-\x7e]{1,63}(?:\.[\x21-\x2d\x2f-\x7e]{1,63})*)$/;

export interface Question {
  name: string;
  type: RecordType;
  /** By default, true. */
  wantsRecursion?: boolean;
  /** Asks a validating resolver for the records even if their signatures are wrong. */
  skipsValidation?: boolean;
  /** For servers that do not understand EDNS. */
  isPlain?: boolean;
}

/** Whether a name, which may come from a target, can be put into a query. */
export function isQueryable(name: string): boolean {
  return name.length <= 253 && WIRE_NAME.test(name);
}

export function encodeQuery(id: number, question: Question): Buffer {
  const { name, type, wantsRecursion = true, skipsValidation, isPlain } = question;
  if (!isQueryable(name)) throw new NetError('dns', 'The name cannot be asked for in DNS');
  const edns = { type: 'OPT', name: '.', udpPayloadSize: UDP_PAYLOAD_BYTES, options: [] };
  const packet: Packet = {
    type: 'query',
    id,
    flags:
      dnsPacket.AUTHENTIC_DATA |
      (wantsRecursion ? dnsPacket.RECURSION_DESIRED : 0) |
      (skipsValidation ? dnsPacket.CHECKING_DISABLED : 0),
    questions: [{ name, type }],
    additionals: isPlain ? [] : [edns as unknown as OptAnswer],
  };
  // From the shared pool, since a buffer of its own costs more than the encoding.
  return dnsPacket.encode(packet, Buffer.allocUnsafe(dnsPacket.encodingLength(packet)).fill(0));
}

/** The response, unless it is malformed or answers another question. */
export function decodeResponse(message: Buffer, { name, type }: Question): DecodedPacket | undefined {
  let packet: DecodedPacket;
  try {
    packet = dnsPacket.decode(hasRecordsToRead(message) ? message : message.fill(0, 6, 12));
  } catch {
    return undefined;
  }
  const [echoed] = packet.questions ?? [];
  // A server that rejects a query need not echo the question.
  const isRejection = ![0, NXDOMAIN].includes((packet.flags ?? 0) & 0xf);
  const fits = echoed ? echoed.type === type && echoed.name.toLowerCase() === name : isRejection;
  return packet.flag_qr && fits ? packet : undefined;
}

/** A truncated response may break off within a record, and a plain "no such name" has only the zone's SOA. */
function hasRecordsToRead(message: Buffer): boolean {
  const flags = message.readUInt16BE(2);
  const isPlainDenial = (flags & 0xf) === NXDOMAIN && message.readUInt16BE(6) === 0;
  return !isPlainDenial && (flags & dnsPacket.TRUNCATED_RESPONSE) === 0;
}
