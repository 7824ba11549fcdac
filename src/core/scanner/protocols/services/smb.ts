import { fromHex, type Recognition, type Service } from './service.js';

export const SMB1 = 0xff_53_4d_42;
export const SMB2 = 0xfe_53_4d_42;
// After the NetBIOS header, the SMB2 header, and the response's size and security mode.
const DIALECT_AT = 4 + 64 + 4;

const DIALECTS = new Map([
  [0x0202, '2.0.2'],
  [0x0210, '2.1'],
  [0x0300, '3.0'],
  [0x0302, '3.0.2'],
  [0x0311, '3.1.1'],
]);

function withNetbiosHeader(...parts: Buffer[]): Buffer {
  const packet = Buffer.concat([Buffer.alloc(4), ...parts]);
  packet.writeUInt32BE(packet.length - 4);
  return packet;
}

export function smb1Negotiate(...newerDialects: string[]): Buffer {
  const dialects = Buffer.from(['NT LM 0.12', ...newerDialects].map((name) => `\x02${name}\0`).join(''));
  const header = Buffer.concat([fromHex('ff534d42 72 00000000 18 01c8'), Buffer.alloc(20)]);
  return withNetbiosHeader(header, Buffer.of(0, dialects.length, 0), dialects);
}

export function smb2Negotiate(): Buffer {
  return withNetbiosHeader(
    fromHex('fe534d42 4000 0000 00000000 0000 0100'),
    Buffer.alloc(48),
    // Size, five dialects, signing enabled, no capabilities, a client id, and one context at offset 112.
    fromHex('2400 0500 0100 0000 00000000', '70'.repeat(16), '70000000 0100 0000'),
    fromHex('0202 1002 0003 0203 1103', '0000'),
    // The integrity context that 3.1.1 requires: SHA-512, with a salt of 32 bytes.
    fromHex('0100 2600 00000000 0100 2000 0100'),
    Buffer.alloc(32),
  );
}

/** Undefined until the packet is whole. */
export function magicOf(response: Buffer): number | undefined {
  const isWhole =
    response.length >= 8 && response[0] === 0 && response.length >= 4 + response.readUInt32BE(0);
  return isWhole ? response.readUInt32BE(4) : undefined;
}

function recognise(response: Buffer): Recognition | undefined {
  const magic = magicOf(response);
  if (magic === SMB1) return { product: 'SMB', version: '1' };
  if (magic !== SMB2) return undefined;
  return {
    product: 'SMB',
    version: response.length > DIALECT_AT + 1 ? DIALECTS.get(response.readUInt16LE(DIALECT_AT)) : undefined,
  };
}

/** The version is the highest dialect that the server speaks: it names no program before sign-in. */
export const smb: Service = {
  name: 'smb',
  // In the old format but offering the new dialects too, so that servers of every age answer.
  probe: smb1Negotiate('SMB 2.002', 'SMB 2.???'),
  recognise,
  enquire: async (known, ask) => (known.version ? undefined : recognise(await ask(smb2Negotiate()))),
};
