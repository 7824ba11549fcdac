import { execa } from 'execa';
import { programPath } from '../support/programs.js';

export const NMAP_OPTIONS = ['-sT', '-Pn', '-n', '-oX', '-'];
const OTHER_TESTS = ['fallback', 'renegotiation', 'compression', 'heartbleed', 'groups', 'check-certificate'];
export const SSLSCAN_OPTIONS = [...OTHER_TESTS.map((test) => `--no-${test}`), '--xml=-'];

export interface NmapPort {
  port: number;
  service: string;
  tls: boolean;
  version: string | undefined;
}

/** The open ports of the loopback lab, as nmap sees them. */
export async function nmap(...options: string[]): Promise<NmapPort[]> {
  return portsOfNmap((await execa(programPath('nmap')!, [...NMAP_OPTIONS, ...options, '127.0.0.1'])).stdout);
}

export function portsOfNmap(xml: string): NmapPort[] {
  return [...xml.matchAll(/portid="(\d+)"><state state="open".*/g)].map(([line, port]) => ({
    port: Number(port),
    service: /<service name="([^"]+)"/.exec(line)?.[1] ?? 'unknown',
    tls: line.includes('tunnel="ssl"'),
    version: / version="([^" ]+)/.exec(line)?.[1],
  }));
}

/** The suites that sslscan finds, by protocol version, as numbers such as `0xC02F`. */
export async function sslscan(port: number, ...options: string[]): Promise<Record<string, string[]>> {
  return suitesOfSslscan(
    (await execa(programPath('sslscan')!, [...SSLSCAN_OPTIONS, ...options, `127.0.0.1:${port}`])).stdout,
  );
}

export function suitesOfSslscan(xml: string): Record<string, string[]> {
  const found: Record<string, string[]> = {};
  for (const [, version, id] of xml.matchAll(/<cipher status="\w+" sslversion="([^"]+)".*? id="([^"]+)"/g)) {
    found[version!] = [...(found[version!] ?? []), id!];
  }
  return found;
}
