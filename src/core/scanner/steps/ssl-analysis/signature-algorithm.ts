const RSA = '2a864886f70d0101';
const ECDSA = '2a8648ce3d04';
const NIST = '6086480165030';

/** By object identifier, in DER. Node 20 does not expose a certificate's signature algorithm. */
const ALGORITHMS = new Map([
  [`${RSA}02`, 'MD2 with RSA'],
  [`${RSA}03`, 'MD4 with RSA'],
  [`${RSA}04`, 'MD5 with RSA'],
  [`${RSA}05`, 'SHA-1 with RSA'],
  ['2b0e03021d', 'SHA-1 with RSA'],
  [`${RSA}0e`, 'SHA-224 with RSA'],
  [`${RSA}0b`, 'SHA-256 with RSA'],
  [`${RSA}0c`, 'SHA-384 with RSA'],
  [`${RSA}0d`, 'SHA-512 with RSA'],
  [`${ECDSA}01`, 'SHA-1 with ECDSA'],
  [`${ECDSA}0301`, 'SHA-224 with ECDSA'],
  [`${ECDSA}0302`, 'SHA-256 with ECDSA'],
  [`${ECDSA}0303`, 'SHA-384 with ECDSA'],
  [`${ECDSA}0304`, 'SHA-512 with ECDSA'],
  ['2a8648ce380403', 'SHA-1 with DSA'],
  [`${NIST}40302`, 'SHA-256 with DSA'],
  ['2b6570', 'Ed25519'],
  ['2b6571', 'Ed448'],
]);
const RSA_PSS = `${RSA}0a`;
const PSS_HASHES = new Map([
  [`${NIST}40201`, 'SHA-256'],
  [`${NIST}40202`, 'SHA-384'],
  [`${NIST}40203`, 'SHA-512'],
  [`${NIST}40204`, 'SHA-224'],
]);

/** @param der A certificate that OpenSSL has parsed. */
export function signatureAlgorithmOf(der: Buffer): string {
  const signedPart = element(element(der).content);
  const { content: identifier, rest: parameters } = element(element(signedPart.rest).content);
  const oid = identifier.toString('hex');
  if (oid !== RSA_PSS) return ALGORITHMS.get(oid) ?? 'unknown';
  const hash = [...PSS_HASHES].find(([hashOid]) => parameters.includes(Buffer.from(hashOid, 'hex')))?.[1];
  return `${hash ?? 'SHA-1'} with RSA-PSS`;
}

/** Splits off the first DER element. */
function element(bytes: Buffer): { content: Buffer; rest: Buffer } {
  const first = bytes[1] ?? 0;
  const lengthBytes = first < 0x80 ? 0 : first - 0x80;
  const length = bytes
    .subarray(2, 2 + lengthBytes)
    .reduce((sum, byte) => sum * 256 + byte, lengthBytes ? 0 : first);
  const start = 2 + lengthBytes;
  return { content: bytes.subarray(start, start + length), rest: bytes.subarray(start + length) };
}
