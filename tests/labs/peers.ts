import { execa } from 'execa';
import { programPath } from '../support/programs.js';

export interface NmapPort {
  port: number;
  service: string;
  tls: boolean;
  version: string | undefined;
}

/** The open ports of the loopback lab, as nmap sees them. */
export async function nmap(...options: string[]): Promise<NmapPort[]> {
  const { stdout } = await execa(programPath('nmap')!, [
    '-sT',
    '-Pn',
    '-n',
    ...options,
    '-oX',
    '-',
    '127.0.0.1',
  ]);
  return [...stdout.matchAll(/portid="(\d+)"><state state="open".*/g)].map(([line, port]) => ({
    port: Number(port),
    service: /<service name="([^"]+)"/.exec(line)?.[1] ?? 'unknown',
    tls: line.includes('tunnel="ssl"'),
    version: / version="([^" ]+)/.exec(line)?.[1],
  }));
}

/** The suites that sslscan finds, by protocol version, as numbers such as `0xC02F`. */
export async function sslscan(port: number, ...options: string[]): Promise<Record<string, string[]>> {
  const skipped = [
    'fallback',
    'renegotiation',
    'compression',
    'heartbleed',
    'groups',
    'check-certificate',
  ].map((test) => `--no-${test}`);
  const { stdout } = await execa(programPath('sslscan')!, [
    ...skipped,
    ...options,
    '--xml=-',
    `127.0.0.1:${port}`,
  ]);
  const found: Record<string, string[]> = {};
  for (const [, version, id] of stdout.matchAll(
    /<cipher status="\w+" sslversion="([^"]+)".*? id="([^"]+)"/g,
  )) {
    found[version!] = [...(found[version!] ?? []), id!];
  }
  return found;
}
