import { ParapetError } from '../../shared/support/errors.js';
import { type Destination, destinationOf } from './host.js';
import { RuleSet, ruleOfTarget } from './rules.js';
import { parseTarget } from './target.js';
import type { ClientCertificate } from './tls.js';

export interface Header {
  name: string;
  value: string;
}

/** Headers, and the targets that they were given for. */
export interface HeaderGrant {
  targets: readonly string[];
  headers: readonly Header[];
}

const MANAGED_HEADERS = /^(?:connection|content-length|expect|keep-alive|transfer-encoding|upgrade)$/i;
const HARMLESS_HEADERS =
  /^(?:accept.*|cache-control|content-type|host|origin|pragma|referer|sec-.*|user-agent|x-forwarded-.*|x-requested-with)$/i;
const CREDENTIAL_HEADERS = /auth|token|key|secret|session|cookie|pass|jwt|csrf|sig|credential/i;

export function parseHeader(text: string): Header {
  const [, name, value] = /^\s*([\w!#$%&'*+.^`|~-]+)\s*:(.*)$/s.exec(text) ?? [];
  // The text is not repeated: it may be a credential.
  if (name === undefined || value === undefined) throw new ParapetError("Write a header as 'Name: value'.");
  if (/[^\t\x20-\x7e\xa0-\xff]/.test(value.trim())) {
    throw new ParapetError(
      `The value of the ${name} header has a line break or a character that HTTP cannot carry. Copy it again, as one line.`,
    );
  }
  if (MANAGED_HEADERS.test(name))
    throw new ParapetError(`The ${name} header is set by the scanner itself. Leave it out.`);
  return { name, value: value.trim() };
}

export function basicAuthorization(userinfo: string): Header {
  const pair = userinfo.includes(':') ? userinfo : `${userinfo}:`;
  return { name: 'Authorization', value: `Basic ${Buffer.from(pair).toString('base64')}` };
}

/** The headers that none of the others replaces. */
export function without(headers: readonly Header[], others: readonly Header[]): Header[] {
  return headers.filter(
    ({ name }) => !others.some((other) => other.name.toLowerCase() === name.toLowerCase()),
  );
}

export function isHarmless({ name }: Header): boolean {
  return HARMLESS_HEADERS.test(name);
}

export function isCredential({ name }: Header): boolean {
  return !HARMLESS_HEADERS.test(name) && CREDENTIAL_HEADERS.test(name);
}

/** The parts of a header that must never be shown. Short parts are left, or common words would vanish. */
export function secretsOf({ name, value }: Header): string[] {
  if (HARMLESS_HEADERS.test(name)) return [];
  if (!CREDENTIAL_HEADERS.test(name)) return value.length >= 10 ? [value] : [];

  const parts = [/^\S+ +(\S+)$/.exec(value)?.[1] ?? ''];
  if (/^basic /i.test(value)) {
    const pair = Buffer.from(value.slice(6), 'base64').toString();
    parts.push(pair, pair.slice(pair.indexOf(':') + 1) || pair.slice(0, -1));
  }
  for (const [, key = '', part = ''] of value.matchAll(/([\w.-]*)=\s*"?([^;,"]{8,})/g)) {
    // A cookie such as view=dashboard is a preference, and its word is all over the site.
    if (CREDENTIAL_HEADERS.test(key) || /id$/i.test(key) || !/^[a-z]{1,15}$/.test(part.trim()))
      parts.push(part.trim());
  }
  return [...(value.length >= 4 ? [value] : []), ...parts.filter((part) => part.length >= 6)];
}

/** Binds headers to the targets they were given for: never to `--scope`, nor to where a redirect leads. */
export class Credentials {
  private readonly grants: { targets: RuleSet; headers: readonly Header[] }[];

  private readonly certified: RuleSet;

  constructor(
    grants: readonly HeaderGrant[],
    private readonly identity?: { targets: readonly string[]; certificate: ClientCertificate },
  ) {
    this.certified = rulesOf(identity?.targets ?? []);
    this.grants = grants.map(({ targets, headers }) => ({
      targets: rulesOf(targets),
      headers,
    }));
  }

  certificateFor(destination: Destination): ClientCertificate | undefined {
    return this.certified.matches(destination) ? this.identity?.certificate : undefined;
  }

  get isEmpty(): boolean {
    return this.grants.length === 0 && !this.identity;
  }

  /** Whether requests to a URL carry a credential of the user's. */
  identifies(url: URL): boolean {
    if (this.isEmpty) return false;
    const destination = destinationOf(url);
    // An application may call its key anything.
    const isOwn = ({ name }: Header): boolean => !HARMLESS_HEADERS.test(name);
    return this.certificateFor(destination) !== undefined || this.headersFor(destination).some(isOwn);
  }

  headersFor(destination: Destination): Header[] {
    return this.grants.flatMap(({ targets, headers }) => (targets.matches(destination) ? headers : []));
  }
}

function rulesOf(targets: readonly string[]): RuleSet {
  return new RuleSet(targets.map((text) => ruleOfTarget(parseTarget(text))));
}
