import { formatEndpoint } from '../../../platform/net/host.js';
import type { Confidence, Severity } from '../../../shared/contracts/finding.js';
import { shellLine } from '../../../shared/support/text.js';
import type { Check, CheckInfo, Detection } from '../../engine/check.js';
import type { Exchange, ServicePlace } from './protocol-session.js';

/** The evidence of a service's flaw. */
export interface Proof {
  summary: string;
  exchanges: Exchange[];
  command: string;
  parameter?: string;
  severity?: Severity;
  confidence?: Confidence;
}

export interface Examined<Facts> {
  place: ServicePlace;
  facts: Facts;
}

export type ServiceCheck<Facts> = Check<Examined<Facts>>;

export function detectionAt(place: ServicePlace, { summary, exchanges, command, ...rest }: Proof): Detection {
  return { ...rest, location: formatEndpoint(place), evidence: { summary, exchanges, command } };
}

/** Makes a check that reports the proof stored under `key` in the protocol's facts, if there is one. */
export function provenBy<Key extends string>(
  key: Key,
  info: CheckInfo,
): ServiceCheck<Partial<Record<Key, Proof>>> {
  return {
    ...info,
    judge({ place, facts }) {
      const proof = facts[key];
      return proof ? [detectionAt(place, proof)] : [];
    },
  };
}

/** A shell command that sends lines of text to a service. */
export function typedAt(place: ServicePlace, ...lines: string[]): string {
  const client = place.tls
    ? shellLine('openssl', 's_client', '-quiet', '-connect', formatEndpoint(place))
    : shellLine('nc', '-w', 5, place.host, place.port);
  return `(sleep 1; ${shellLine('printf', '%s\\r\\n', ...lines)}) | ${client}`;
}

/** With `+`, nmap runs the script whatever the port's number. */
export function nmapScript({ host, port }: ServicePlace, script: string, ...more: string[]): string {
  return shellLine(
    'nmap',
    host.includes(':') && '-6',
    '-Pn',
    '-p',
    port,
    '--script',
    `+${script}`,
    ...more,
    host,
  );
}
