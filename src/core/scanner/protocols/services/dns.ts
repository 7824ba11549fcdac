import dnsPacket, { type DecodedPacket } from 'dns-packet';
import { findProduct, firstLine, type ProductPatterns, type Service } from './service.js';

const QUERY_ID = 0x7061;

const PRODUCTS: ProductPatterns = [
  ['dnsmasq', /^dnsmasq-(?:pi-hole-)?v?(\d[\w.]*)?/],
  ['NSD', /^NSD (\d[\w.]*)/],
  ['Unbound', /^unbound (\d[\w.]*)/i],
  ['Knot DNS', /^Knot DNS (\d[\w.]*)/],
  ['PowerDNS Recursor', /^PowerDNS Recursor (\d[\w.]*)/],
  ['PowerDNS Authoritative Server', /^PowerDNS Authoritative Server (\d[\w.]*)/],
  ['CoreDNS', /^CoreDNS-(\d[\w.]*)/],
  ['Microsoft DNS', /^Microsoft DNS (\d[\d.]*)/],
  ['BIND', /^(?:BIND )?(9\.\d+\.\d+(?:-[PS]\d+)?)/],
];

/** The length of the first message of a TCP stream with its prefix, once it has all arrived. */
export function dnsFrameLength(stream: Buffer): number | undefined {
  const length = stream.length >= 2 ? 2 + stream.readUInt16BE(0) : Infinity;
  return length <= stream.length ? length : undefined;
}

/** The first message of a TCP stream, if it is a DNS response. */
export function dnsResponseIn(stream: Buffer): DecodedPacket | undefined {
  try {
    const packet = dnsPacket.decode(stream.subarray(2, dnsFrameLength(stream) ?? 0));
    return packet.type === 'response' ? packet : undefined;
  } catch {
    return undefined;
  }
}

export const dns: Service = {
  name: 'dns',
  probe: dnsPacket.streamEncode({
    id: QUERY_ID,
    questions: [{ name: 'version.bind', type: 'TXT', class: 'CH' }],
  }),

  recognise(response) {
    const packet = dnsResponseIn(response);
    if (packet?.id !== QUERY_ID) return undefined;
    const [answer] = packet.answers ?? [];
    const banner = answer?.type === 'TXT' ? firstLine([answer.data].flat().join('')) : '';
    return { banner, ...findProduct(banner, PRODUCTS) };
  },
};
