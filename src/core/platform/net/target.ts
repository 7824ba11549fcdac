import { isIPv6 } from 'node:net';
import { unescape as percentDecode } from 'node:querystring';
import { LIMITS } from '../../shared/catalogue/limits.js';
import { formatNumber } from '../../shared/catalogue/units.js';
import { REDACTED, Redactor } from '../../shared/redaction/redact.js';
import { ParapetError, UsageError } from '../../shared/support/errors.js';
import { truncate } from '../../shared/support/text.js';
import {
  type AddressRange,
  addressAt,
  countAddresses,
  formatRange,
  isAddress,
  rangeOfAddress,
} from './address.js';
import { bracketed, DEFAULT_PORTS, formatEndpoint, originOf, parseHost, type WebScheme } from './host.js';
import { parsePort } from './ports.js';
import { parseRange } from './range.js';

export interface UrlTarget {
  kind: 'url';
  /** Null when it was typed without one; the scan then asks the server. */
  scheme: WebScheme | null;
  host: string;
  port: number | null;
  path: string;
  /** `user:password`, when the URL held them. */
  userinfo: string | null;
}

export type Target =
  | UrlTarget
  | { kind: 'service'; host: string; port: number }
  | { kind: 'host'; host: string }
  | { kind: 'range'; range: AddressRange };

export class InvalidTargetError extends UsageError {
  constructor(text: string, problem: string) {
    // Whatever stands before an @ may be a password, however malformed the rest is.
    const shown = new Redactor().text(text.replace(/^(\s*[a-z]+:\/\/)?.*@/is, `$1${REDACTED}@`));
    super(
      `"${truncate(shown, 80)}" is not a target: ${text.includes('@') ? problem.replace(/^".*"/s, 'its port') : problem}`,
    );
  }
}

/** The one parser of targets, behind every entry point. */
export function parseTarget(text: string): Target {
  try {
    return parseTidy(tidy(text));
  } catch (error) {
    throw error instanceof ParapetError ? new InvalidTargetError(text, error.message) : error;
  }
}

/** Drops what copying and pasting adds: spaces, invisible marks, and quotes around the whole. */
export function tidy(text: string): string {
  return text
    .replace(/[\u200b\u200e\u200f\u2060\ufeff]/g, '')
    .trim()
    .replace(/^["'“‘<](.*)["'”’>]$/, '$1')
    .trim();
}

function parseTidy(text: string): Target {
  if (text === '') throw new ParapetError('it is empty');
  if (text.length > LIMITS.urlLength)
    throw new ParapetError(`it is longer than ${LIMITS.urlLength} characters`);
  if (text.startsWith('-')) throw new ParapetError('it looks like an option');
  if (text.startsWith('*.'))
    throw new ParapetError('give the domain as the target and the wildcard to --scope');
  if (/\p{Cc}/u.test(text)) throw new ParapetError('it contains a control character');

  const range = parseRange(text);
  if (range && range.first === range.last)
    return { kind: 'host', host: addressAt(range.family, range.first) };
  if (range) return { kind: 'range', range };

  const [, prefix, schemeText, authority = '', rest = ''] =
    /^((?:([a-z][a-z\d+.-]*):)?\/\/)?([^/?#\\]*)(.*)$/is.exec(text) ?? [];
  const scheme = parseScheme(schemeText);
  const at = authority.lastIndexOf('@');
  if (at >= 0 && !scheme)
    throw new ParapetError('a user name needs a URL that starts with http:// or https://');
  if (!prefix && /^https?:?$/i.test(authority) && rest)
    throw new ParapetError('a URL starts with http:// or https://');

  const { host, port } = parseAuthority(authority.slice(at + 1));
  if (!prefix && rest === '') return port === null ? { kind: 'host', host } : { kind: 'service', host, port };

  const { pathname, search } = new URL(`http://target.invalid${rest}`);
  const userinfo = at > 0 ? percentDecode(authority.slice(0, at)) : null;
  return { kind: 'url', scheme, host, port, path: pathname + search, userinfo };
}

function parseScheme(text: string | undefined): WebScheme | null {
  const scheme = text?.toLowerCase();
  if (scheme === undefined) return null;
  if (scheme === 'http' || scheme === 'https') return scheme;
  throw new ParapetError(`only http and https URLs are understood; give a ${scheme} service as host:port`);
}

function parseAuthority(authority: string): { host: string; port: number | null } {
  const withPort = isIPv6(authority) ? null : /^(\[.*\]|[^:]*):([^:]*)$/.exec(authority);
  if (!withPort) return { host: parseHost(authority), port: null };
  return { host: parseHost(withPort[1] ?? ''), port: parsePort(withPort[2] ?? '') };
}

/** The canonical text of a target, without credentials. It parses back to the same target. */
export function formatTarget(target: Target): string {
  switch (target.kind) {
    case 'host':
      return target.host;
    case 'service':
      return formatEndpoint(target);
    case 'range':
      return formatRange(target.range);
    case 'url': {
      const { scheme, host, port, path } = target;
      if (scheme) return originOf(scheme, host, port ?? DEFAULT_PORTS[scheme]) + path;
      const schemeless = (port ? formatEndpoint({ host, port }) : bracketed(host)) + path;
      return /^\/[\d.]+$/.test(path) ? `//${schemeless}` : schemeless;
    }
  }
}

/** The ports that a URL can mean, the preferred one first. */
export function portsOfUrl({ scheme, port }: UrlTarget): number[] {
  if (port) return [port];
  return scheme ? [DEFAULT_PORTS[scheme]] : [DEFAULT_PORTS.https, DEFAULT_PORTS.http];
}

/** Splits what was typed as one argument at its commas and spaces, unless it is a URL that may hold its own. */
export function splitTargets(text: string): string[] {
  const hasPath = /:\/\/[^/,\s]*\/|[^/:]\/[^\d/]|\?/.test(text);
  const separator = hasPath
    ? /(?:,?\s+|,(?<!=https?:[^\s&]*))[,\s]*(?=https?:\/\/)|,\s+/i
    : /,|(?<![-–\s])\s+(?![-–\s])/;
  return text.split(separator).filter((part) => part.trim() !== '');
}

/** By arithmetic, without expanding any range. */
export function countHosts(targets: readonly Target[]): bigint {
  const names = new Set<string>();
  const ranges: AddressRange[] = [];
  for (const target of targets) {
    if (target.kind === 'range') ranges.push(target.range);
    else if (isAddress(target.host)) ranges.push(rangeOfAddress(target.host));
    else names.add(target.host);
  }
  return BigInt(names.size) + countAddresses(ranges);
}

export function assertHostLimit(targets: readonly Target[]): void {
  const count = countHosts(targets);
  if (count <= BigInt(LIMITS.hostsPerScan)) return;
  throw new ParapetError(
    `The targets hold at least ${formatNumber(count)} hosts, and one scan takes at most ` +
      `${formatNumber(LIMITS.hostsPerScan)}. Split them into several scans.`,
  );
}
