import { VERSION } from '../../../../shared/support/version.js';
import type { Unit } from '../../../engine/step.js';
import { type ServicePlace, talk, unexpected } from '../protocol-session.js';

const IDENTIFICATION = /^SSH-(\d\.\d+)-.*\r?\n/m;
const KEXINIT = 20;
const SSH1_PUBLIC_KEY = 2;
// After the packet's length, its padding length, its type and a cookie.
const LISTS_AT = 4 + 1 + 1 + 16;

export interface SshAlgorithms {
  'key exchange': string[];
  'host key': string[];
  cipher: string[];
  MAC: string[];
}

export interface SshFacts {
  /** Undefined for a server that has only version 1. */
  algorithms: SshAlgorithms | undefined;
  speaksVersion1: boolean;
}

/** Reads what the server offers, and leaves before any key is exchanged. */
export async function examineSsh(place: ServicePlace, unit: Unit): Promise<SshFacts> {
  const { version, packet } = await opening(place, unit, '2.0');
  const algorithms = packet?.[5] === KEXINIT ? algorithmsIn(packet) : undefined;
  if (!algorithms && ['2.0', '1.99'].includes(version)) throw unexpected('no list of algorithms came');

  // Many servers announce 1.99 and yet refuse a client of version 1.
  const old = version === '2.0' ? undefined : (await opening(place, unit, '1.5')).packet;
  const typeAt = old && 4 + 8 - (old.readUInt32BE(0) % 8);
  return { algorithms, speaksVersion1: typeAt !== undefined && old?.[typeAt] === SSH1_PUBLIC_KEY };
}

function opening(
  place: ServicePlace,
  unit: Unit,
  ours: string,
): Promise<{ version: string; packet?: Buffer }> {
  return talk(place, unit, async (session) => {
    const first = await session.ask('', (heard) => IDENTIFICATION.test(heard.toString('latin1')));
    const text = first.toString('latin1');
    const [line = '', version = ''] = IDENTIFICATION.exec(text) ?? [];
    // Some servers send their first packet without waiting for us.
    const early = first.subarray(text.indexOf(line) + line.length);
    if (isWholePacket(early)) return { version, packet: early };
    const rest = await session.attempt(`SSH-${ours}-Parapet_${VERSION}\r\n`, (heard) =>
      isWholePacket(Buffer.concat([early, heard])),
    );
    return { version, packet: rest && Buffer.concat([early, rest]) };
  });
}

function isWholePacket(bytes: Buffer): boolean {
  return bytes.length > LISTS_AT && bytes.length >= 4 + bytes.readUInt32BE(0);
}

function algorithmsIn(packet: Buffer): SshAlgorithms | undefined {
  const lists: string[][] = [];
  for (let at = LISTS_AT; lists.length < 6; ) {
    const end = at + 4 <= packet.length ? at + 4 + packet.readUInt32BE(at) : Infinity;
    if (end > packet.length) return undefined;
    lists.push(packet.toString('latin1', at + 4, end).split(','));
    at = end;
  }
  const joined = (from: number, to: number): string[] => [...new Set(lists.slice(from, to).flat())];
  return { 'key exchange': joined(0, 1), 'host key': joined(1, 2), cipher: joined(2, 4), MAC: joined(4, 6) };
}
