import { unescape as percentDecode } from 'node:querystring';
import { parse as parseDomain } from 'tldts';
import { ParapetError } from '../../shared/support/errors.js';
import { type AddressRange, isAddress, rangeContains, rangeOfAddress } from './address.js';
import { DEFAULT_PORTS, type Destination, parseHost, type WebScheme } from './host.js';
import { parsePorts } from './ports.js';
import { parseTarget, portsOfUrl, type Target, tidy } from './target.js';

/** Matches the destinations that fit every part it has. */
export interface Rule {
  host?: string;
  /** Matches the names under this domain, and not the domain itself. */
  under?: string;
  range?: AddressRange;
  ports?: ReadonlySet<number>;
  scheme?: WebScheme;
  path?: string;
}

/** What a target puts in scope: a URL its scheme, host and port; a host that host; a range that range. */
export function ruleOfTarget(target: Target): Rule {
  switch (target.kind) {
    case 'host':
      return { host: target.host };
    case 'range':
      return { range: target.range };
    case 'service':
      return { host: target.host, ports: new Set([target.port]) };
    case 'url':
      return { host: target.host, ports: new Set(portsOfUrl(target)), scheme: target.scheme ?? undefined };
  }
}

/** An entry of `--scope` or of an allow-list: a target, or `*.domain`. */
export function parseScopeRule(text: string): Rule {
  const { wildcard, target } = parseEntry(text);
  if (target.kind === 'url' && target.path !== '/') {
    throw new ParapetError(
      `"${text}" has a path, but scope goes by host and port. Leave paths out with --exclude.`,
    );
  }
  const rule = wildcard ? asWildcard(ruleOfTarget(target), text) : ruleOfTarget(target);
  if (rule.under && isPublicSuffix(rule.under)) {
    throw new ParapetError(`"${text}" would cover the domains of many owners. Name your own domain.`);
  }
  return rule;
}

/** An entry of `--exclude`: what `--scope` takes, or ports, a path, or a URL with a path. */
export function parseExcludeRule(text: string): Rule {
  const entry = tidy(text);
  if (/^(?:\/(?!\/)|\*\/)/.test(entry)) return { path: patternOf(entry) };
  if (/^\*?:?\d[\d,-]*$/.test(entry)) return { ports: new Set(parsePorts(entry.replace(/^\*?:?/, ''))) };

  const { wildcard, target } = parseEntry(entry);
  const rule = ruleOfTarget(target);
  if (target.kind === 'url') {
    // An excluded page is excluded under both schemes.
    rule.scheme = undefined;
    if (target.port === null) rule.ports = target.scheme ? new Set(Object.values(DEFAULT_PORTS)) : undefined;
    if (target.path !== '/') rule.path = patternOf(target.path);
  }
  return wildcard ? asWildcard(rule, text) : rule;
}

function parseEntry(text: string): { wildcard: boolean; target: Target } {
  const entry = tidy(text);
  const withoutWildcard = entry.replace(/^((?:https?:\/\/)?)\*?\./i, '$1');
  return { wildcard: withoutWildcard !== entry, target: parseTarget(withoutWildcard) };
}

function asWildcard({ host, ...rest }: Rule, text: string): Rule {
  if (host === undefined || isAddress(host))
    throw new ParapetError(`"${text}": a wildcard needs a domain name.`);
  return { ...rest, under: parseHost(host) };
}

function isPublicSuffix(name: string): boolean {
  const { domain, isIcann, isPrivate } = parseDomain(name, { allowPrivateDomains: true });
  return domain === null && Boolean(isIcann || isPrivate);
}

/** Normalises a path as servers do, so that no other spelling bypasses an exclusion. */
export function comparablePath(path: string, resolvesParents = true): string {
  const [pathname = '', ...query] = path.split('?');
  const segments: string[] = [];
  for (const segment of percentDecode(pathname).split(/[/\\]/)) {
    const name = segment.replace(/;.*/s, '');
    if (name === '..' && resolvesParents) segments.pop();
    else if (name !== '' && name !== '.') segments.push(name);
  }
  return [`/${segments.join('/')}`, ...query.map((part) => percentDecode(part))].join('?').toLowerCase();
}

/** A pattern that names a folder keeps its last slash. */
function patternOf(written: string): string {
  const pattern = comparablePath(written);
  return /^[^?]*\/\*?$/.test(written) ? pattern.replace(/\/\*$|\/?$/, '/') : pattern;
}

/** A folder, or else a prefix that ends on a word boundary. In either, `*` stands for anything. */
function pathMatches(pattern: string, given: string): boolean {
  const isFolder = pattern.endsWith('/');
  const path = isFolder ? `${given.replace(/\?.*/s, '')}/` : given;
  const [head = '', ...pieces] = pattern.replace(/^\/\*\//, '*/').split('*');
  if (!path.startsWith(head)) return false;
  if (pieces.length === 0) return isFolder || !/[\p{L}\d]/u.test(path[head.length] ?? '');

  let position = head.length;
  for (const piece of pieces) {
    const found = path.indexOf(piece, position);
    if (found < 0) return false;
    position = found + piece.length;
  }
  return true;
}

/** Rules, indexed so that a list of 65,536 hosts answers as fast as a short one. */
export class RuleSet {
  hasPaths = false;
  private readonly byHost = new Map<string, Rule[]>();
  private readonly others: Rule[] = [];

  constructor(rules: Iterable<Rule> = []) {
    for (const rule of rules) this.add(rule);
  }

  get isEmpty(): boolean {
    return this.byHost.size === 0 && this.others.length === 0;
  }

  add(rule: Rule): void {
    this.hasPaths ||= rule.path !== undefined;
    if (rule.host === undefined) this.others.push(rule);
    else this.byHost.set(rule.host, [...(this.byHost.get(rule.host) ?? []), rule]);
  }

  /** The rules that apply to at least some port of the host. */
  forHost(host: string): readonly Rule[] {
    if (this.others.length === 0) return this.byHost.get(host) ?? [];
    const address =
      this.others.some((rule) => rule.range) && isAddress(host) ? rangeOfAddress(host) : undefined;
    const applies = ({ under, range }: Rule): boolean => {
      if (under) return host.endsWith(`.${under}`);
      return range ? address !== undefined && rangeContains(range, address) : true;
    };
    return [...(this.byHost.get(host) ?? []), ...this.others.filter(applies)];
  }

  matches(destination: Destination): boolean {
    return this.forHost(destination.host).some((rule) => fits(rule, destination));
  }

  coversHost(host: string): boolean {
    return this.forHost(host).some((rule) => !rule.ports && !rule.path);
  }

  coversRange(range: AddressRange): boolean {
    return this.others.some((rule) => rule.range && rangeContains(rule.range, range));
  }
}

function fits(rule: Rule, { port, scheme, path, writtenPath }: Destination): boolean {
  if (rule.ports && !rule.ports.has(port)) return false;
  if (rule.scheme && scheme && rule.scheme !== scheme) return false;
  const pattern = rule.path;
  if (pattern === undefined) return true;
  if (path !== undefined && pathMatches(pattern, comparablePath(path))) return true;
  // A proxy may route by the path as it is written, and the server behind it resolve it in its own way.
  return (
    writtenPath !== undefined &&
    [true, false].some((resolves) => pathMatches(pattern, comparablePath(writtenPath, resolves)))
  );
}
