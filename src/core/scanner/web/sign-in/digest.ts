import { hash, randomBytes } from 'node:crypto';
import { headerValues, type ResponseHead } from '../../../platform/net/http-message.js';

/** The strongest first, each with Node's name for it. */
const ALGORITHMS = { 'SHA-512-256': 'sha512-256', 'SHA-256': 'sha256', MD5: 'md5' };

export interface Challenge {
  /** In lower case, as are the names of the parameters. */
  scheme: string;
  parameters: Map<string, string>;
}

/** The challenges of a 401, which may stand in one header or in several. */
export function challengesOf(head: ResponseHead): Challenge[] {
  const challenges: Challenge[] = [];
  const text = head.status === 401 ? headerValues(head, 'www-authenticate').join(', ') : '';
  for (const [, name = '', quoted, plain] of text.matchAll(
    /([\w*-]+)(?:\s*=\s*(?:"((?:[^"\\]|\\.)*)"|([^\s,]*)))?/g,
  )) {
    const value = quoted?.replace(/\\(.)/g, '$1') ?? plain;
    if (value === undefined) challenges.push({ scheme: name.toLowerCase(), parameters: new Map() });
    else challenges.at(-1)?.parameters.set(name.toLowerCase(), value);
  }
  return challenges;
}

/** HTTP Digest authentication (RFC 7616) to one origin. */
export class Digest {
  private count = 0;

  private constructor(
    readonly origin: string,
    private readonly user: string,
    private readonly password: string,
    private challenge: Challenge,
  ) {}

  /** Undefined if the response offers no Digest that can be answered. */
  static answering(head: ResponseHead, user: string, password: string): Digest | undefined {
    const challenge = digestIn(head);
    return challenge && new Digest(head.url.origin, user, password, challenge);
  }

  /** Takes the nonce of a 401. `stale` says that only the old nonce was at fault. */
  takeNonce(head: ResponseHead): 'stale' | 'new' | undefined {
    const challenge = head.url.origin === this.origin ? digestIn(head) : undefined;
    if (!challenge || challenge.parameters.get('realm') !== this.challenge.parameters.get('realm'))
      return undefined;
    if (challenge.parameters.get('nonce') !== this.challenge.parameters.get('nonce')) this.count = 0;
    this.challenge = challenge;
    return challenge.parameters.get('stale')?.toLowerCase() === 'true' ? 'stale' : 'new';
  }

  authorization(url: URL, method: string): string {
    const {
      realm = '',
      nonce = '',
      opaque,
      qop,
      algorithm = 'MD5',
    } = Object.fromEntries(this.challenge.parameters);
    const digest = (...parts: string[]): string => hash(hashOf(this.challenge) ?? 'md5', parts.join(':'));
    const [uri, cnonce] = [url.pathname + url.search, randomBytes(12).toString('hex')];
    const count = (++this.count).toString(16).padStart(8, '0');
    const secret = digest(this.user, realm, this.password);
    const key = /-sess$/i.test(algorithm) ? digest(secret, nonce, cnonce) : secret;
    const response = digest(key, nonce, ...(qop ? [count, cnonce, 'auth'] : []), digest(method, uri));
    const username = Buffer.from(this.user).toString('latin1');
    const quoted = Object.entries({
      username,
      realm,
      nonce,
      uri,
      response,
      opaque,
      cnonce: qop && cnonce,
    }).flatMap(([name, value]) =>
      value === undefined ? [] : `${name}="${value.replace(/["\\]/g, '\\$&')}"`,
    );
    return `Digest ${[...quoted, `algorithm=${algorithm}`, ...(qop ? ['qop=auth', `nc=${count}`] : [])].join(', ')}`;
  }
}

function digestIn(head: ResponseHead): Challenge | undefined {
  const offered = challengesOf(head).filter(
    ({ scheme, parameters }) => scheme === 'digest' && /\bauth(?!-)/.test(parameters.get('qop') ?? 'auth'),
  );
  return Object.values(ALGORITHMS).flatMap((name) => offered.filter((one) => hashOf(one) === name))[0];
}

function hashOf({ parameters }: Challenge): string | undefined {
  const named = (parameters.get('algorithm') ?? 'MD5').toUpperCase().replace(/-SESS$/, '');
  return Object.entries(ALGORITHMS).find(([name]) => name === named)?.[1];
}
