import { randomBytes } from 'node:crypto';

export const SSL2_CIPHERS: ReadonlyMap<number, string> = new Map([
  [0x010080, 'SSL_CK_RC4_128_WITH_MD5'],
  [0x020080, 'SSL_CK_RC4_128_EXPORT40_WITH_MD5'],
  [0x030080, 'SSL_CK_RC2_128_CBC_WITH_MD5'],
  [0x040080, 'SSL_CK_RC2_128_CBC_EXPORT40_WITH_MD5'],
  [0x050080, 'SSL_CK_IDEA_128_CBC_WITH_MD5'],
  [0x060040, 'SSL_CK_DES_64_CBC_WITH_MD5'],
  [0x0700c0, 'SSL_CK_DES_192_EDE3_CBC_WITH_MD5'],
  [0x080080, 'SSL_CK_RC4_64_WITH_MD5'],
]);

const CLIENT_HELLO = 1;
const SERVER_HELLO = 4;
const CHALLENGE_BYTES = 16;
const SERVER_HEADER_BYTES = 13;

export function ssl2ClientHello(): Buffer {
  const ciphers = [...SSL2_CIPHERS.keys()].flatMap((id) => [id >> 16, (id >> 8) & 0xff, id & 0xff]);
  const body = [
    CLIENT_HELLO,
    0,
    2,
    0,
    ciphers.length,
    0,
    0,
    0,
    CHALLENGE_BYTES,
    ...ciphers,
    ...randomBytes(CHALLENGE_BYTES),
  ];
  return Buffer.of(0x80, body.length, ...body);
}

/** Whether the first message is whole, or is plainly not SSL 2. */
export function isSsl2Complete(data: Buffer): boolean {
  if (data.length > 0 && data.readUInt8(0) < 0x80) return true;
  return data.length >= 2 && data.length >= 2 + (data.readUInt16BE(0) & 0x7fff);
}

/** Unlike its successors, an SSL 2 server lists all the ciphers that it shares with the client at once. */
export function readSsl2Hello(data: Buffer): { certificate: Buffer; ciphers: number[] } | undefined {
  const isHello = data.length >= SERVER_HEADER_BYTES && data.readUInt8(0) >= 0x80 && data[2] === SERVER_HELLO;
  if (!isHello || data.readUInt16BE(5) !== 2) return undefined;

  const ciphersAt = SERVER_HEADER_BYTES + data.readUInt16BE(7);
  const list = data.subarray(ciphersAt, ciphersAt + data.readUInt16BE(9));
  const ciphers = Array.from({ length: Math.floor(list.length / 3) }, (_, index) =>
    list.readUIntBE(index * 3, 3),
  );
  return {
    certificate: data.subarray(SERVER_HEADER_BYTES, ciphersAt),
    ciphers: [...new Set(ciphers)].filter((id) => SSL2_CIPHERS.has(id)),
  };
}
