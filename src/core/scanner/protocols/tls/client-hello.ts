import { randomBytes } from 'node:crypto';
import { isAddress } from '../../../platform/net/address.js';
import type { TlsVersion } from '../../../shared/contracts/tls.js';
import { suiteGroups } from './suites.js';

export type RecordVersion = Exclude<TlsVersion, 'SSLv2'>;

export const VERSION_NUMBERS: Record<RecordVersion, number> = {
  SSLv3: 0x0300,
  'TLSv1.0': 0x0301,
  'TLSv1.1': 0x0302,
  'TLSv1.2': 0x0303,
  'TLSv1.3': 0x0304,
};

export interface Offer {
  host: string;
  version: RecordVersion;
  suites: readonly number[];
  /** With TLS 1.3, offer the earlier versions too. */
  orEarlier?: boolean;
}

const EXTENSION = {
  serverName: 0,
  supportedGroups: 10,
  pointFormats: 11,
  signatureAlgorithms: 13,
  padding: 21,
  extendedMasterSecret: 23,
  supportedVersions: 43,
  pskModes: 45,
  keyShare: 51,
};
const RENEGOTIATION_SIGNAL = 0x00ff;
const X25519 = 29;

const span = (first: number, last: number): number[] =>
  Array.from({ length: last - first + 1 }, (_, index) => first + index);

// Every curve, so that no suite is missed for want of one. Named finite-field groups are for TLS 1.3 alone:
// before it, offering them would hide the server's own, perhaps weak, group.
const CURVES = [X25519, 23, 24, 25, 30, ...span(26, 28), ...span(1, 22)];
const GROUPS_OF_TLS_13 = [...span(31, 33), 41, ...span(0x100, 0x104), ...span(0x11eb, 0x11ed)];
// EdDSA, RSA-PSS and brainpool, then each hash from SHA-512 down to MD5 with ECDSA, RSA and DSA.
const SIGNATURES = [
  ...span(0x0804, 0x080b),
  ...span(0x081a, 0x081c),
  ...[6, 5, 4, 3, 2, 1].flatMap((hash) => [3, 1, 2].map((key) => (hash << 8) | key)),
];

/** An offer that nearly any server of that age accepts. */
export function everydayOffer(host: string, version: RecordVersion = 'TLSv1.3'): Offer {
  const ofTls13 = version === 'TLSv1.3' ? (suiteGroups(version)[0] ?? []) : [];
  return { host, version, suites: [...ofTls13, ...(suiteGroups('TLSv1.2')[0] ?? [])], orEarlier: true };
}

/** A whole ClientHello record. It is built here because OpenSSL no longer offers the old suites. */
export function clientHello(offer: Offer): Buffer {
  const version = VERSION_NUMBERS[offer.version];
  const start = Buffer.concat([
    uint16(Math.min(version, VERSION_NUMBERS['TLSv1.2'])),
    randomBytes(32),
    sized(1, randomBytes(offer.version === 'TLSv1.3' ? 32 : 0)),
    sized(2, uint16(...offer.suites, RENEGOTIATION_SIGNAL)),
    sized(1, Buffer.of(0)),
  ]);
  const extensions = offer.version === 'SSLv3' ? [] : [sized(2, padded(extensionsOf(offer), start.length))];
  const handshake = Buffer.concat([Buffer.of(1), sized(3, start, ...extensions)]);
  return Buffer.concat([
    Buffer.of(22),
    uint16(Math.min(version, VERSION_NUMBERS['TLSv1.0'])),
    sized(2, handshake),
  ]);
}

function extensionsOf({ host, version, orEarlier }: Offer): Buffer {
  const isTls13 = version === 'TLSv1.3';
  const extensions = [
    extension(EXTENSION.extendedMasterSecret),
    extension(EXTENSION.supportedGroups, sized(2, uint16(...CURVES, ...(isTls13 ? GROUPS_OF_TLS_13 : [])))),
    extension(EXTENSION.pointFormats, sized(1, Buffer.of(0))),
  ];
  if (!isAddress(host)) {
    extensions.unshift(extension(EXTENSION.serverName, sized(2, Buffer.of(0), sized(2, Buffer.from(host)))));
  }
  if (isTls13 || version === 'TLSv1.2') {
    extensions.push(extension(EXTENSION.signatureAlgorithms, sized(2, uint16(...SIGNATURES))));
  }
  if (isTls13) {
    const versions = orEarlier ? [0x0304, 0x0303, 0x0302, 0x0301] : [0x0304];
    extensions.push(
      extension(EXTENSION.supportedVersions, sized(1, uint16(...versions))),
      extension(EXTENSION.pskModes, sized(1, Buffer.of(1))),
      // Any 32 bytes are an X25519 key. A server that wants another group still names its suite in the HelloRetryRequest.
      extension(EXTENSION.keyShare, sized(2, uint16(X25519), sized(2, randomBytes(32)))),
    );
  }
  return Buffer.concat(extensions);
}

/** Some load balancers hang on a hello of 256 to 511 bytes (RFC 7685). */
function padded(extensions: Buffer, lengthBefore: number): Buffer {
  const length = 4 + lengthBefore + 2 + extensions.length;
  if (length < 256 || length > 511) return extensions;
  return Buffer.concat([extensions, extension(EXTENSION.padding, Buffer.alloc(Math.max(1, 508 - length)))]);
}

function extension(type: number, ...data: Buffer[]): Buffer {
  return Buffer.concat([uint16(type), sized(2, ...data)]);
}

function uint16(...values: number[]): Buffer {
  const bytes = Buffer.allocUnsafe(2 * values.length);
  for (const [index, value] of values.entries()) bytes.writeUInt16BE(value, 2 * index);
  return bytes;
}

/** The parts, after their length in so many bytes. */
function sized(lengthBytes: number, ...parts: Buffer[]): Buffer {
  const whole = Buffer.concat([Buffer.alloc(lengthBytes), ...parts]);
  whole.writeUIntBE(whole.length - lengthBytes, 0, lengthBytes);
  return whole;
}
