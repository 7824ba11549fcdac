import type { Evidence } from '../contracts/finding.js';
import { hideInBody, hideInSettings, hideInSource, isJsonLike } from './bodies.js';
import { isDistinctive, isSecretName, REDACTED, type Side, secretsInField } from './fields.js';
import { hideInCommand, hideInMessage } from './messages.js';
import { matcherOf } from './spellings.js';
import { type Hide, hideInProse, hideInUrl } from './urls.js';

export { REDACTED };

const MAX_SESSION_SECRETS = 64;
const MAX_PAYLOADS = 20_000;
const MAX_ECHOES = 50;
const MAX_ECHO_LENGTH = 500;
/** How deeply a URL or JSON within a value is parsed. */
const MAX_NESTING = 4;

export const JSON_WEB_TOKEN = /(?<![\w-])(eyJ[\w-]{8,2000})\.(eyJ[\w-]{8,8000})\.[\w-]{0,2000}/g;

/** Removes credentials from what is stored or shown. It parses URLs and bodies, and judges each name with its value. */
export class Redactor {
  private known: RegExp | undefined;
  private learnt: string[] = [];
  private readonly echoes: RegExp | undefined;
  /** What probes sent, and how each is shown. */
  private readonly payloads = new Map<string, string>();
  private removed: Set<string> | undefined;

  /**
   * @param secrets Values that the user gave, which are removed however a target encodes them in a response.
   * @param urls The secrets in these are removed in the same way, but not from the pages that checks read.
   */
  constructor(
    private readonly secrets: readonly string[] = [],
    urls: readonly string[] = [],
  ) {
    this.learn([]);
    const queried = urls.filter((url) => url.includes('='));
    const echoes = this.secretsRemovedBy(() => queried.map((url) => this.url(url)));
    // A secret that is also part of a host name or a path would mask every location.
    const places = queried.map((url) => url.replace(/[?#;].*/s, '').toLowerCase()).join(' ');
    this.echoes = echoMatcherOf(echoes.filter((echo) => !places.includes(echo.toLowerCase())));
  }

  /** Adds secrets that came later, such as a session's cookies. Only the most recent are kept. */
  learn(secrets: readonly string[]): void {
    if (this.known && secrets.every((secret) => this.learnt.includes(secret))) return;
    this.learnt = [...new Set([...this.learnt, ...secrets])].slice(-MAX_SESSION_SECRETS);
    this.known = matcherOf([...this.secrets, ...this.learnt]);
  }

  /** A probe's payload is the proof, so it is shown whatever its field is called. The field's own value in it is not. */
  spare(name: string, payload: string, original: string): void {
    if (payload === original || secretsInField(name, payload, 'request').length === 0) return;
    const shown = secretsInField(name, original, 'request').reduce(
      // A very short value is in many a payload by chance.
      (rest, secret) => rest.replace(secret.length < 4 ? /^\w{1,3}\b/ : secret, REDACTED),
      payload,
    );
    this.payloads.set(payload, shown);
    if (this.payloads.size > MAX_PAYLOADS) this.payloads.delete(this.payloads.keys().next().value ?? '');
  }

  /** Removes the user's own secrets only. Cheap enough for whole pages. */
  removeKnown(text: string): string {
    return this.known ? text.replace(this.known, REDACTED) : text;
  }

  /** The value of one decoded pair, as it may be shown. */
  field(name: string, value: string): string {
    return this.withoutLiterals(this.hider('request')(name, value));
  }

  url(url: string): string {
    return this.withoutLiterals(hideInUrl(url, this.hider('request')));
  }

  body(body: string, side: Side = 'request'): string {
    return this.text(hideInBody(body, this.hider(side)));
  }

  /** The whole body of a response, which may be a settings file. */
  document(body: string): string {
    return this.body(hideInSettings(body, this.hider('response')), 'response');
  }

  /** An HTTP request or response as text. */
  message(message: string, side: Side): string {
    return this.text(hideInMessage(message, this.hider('request'), this.hider(side)));
  }

  command(command: string): string {
    return this.withoutLiterals(hideInCommand(command, this.hider('request')));
  }

  /** Any text, with the URLs and pairs in it. */
  text(text: string): string {
    return this.withoutLiterals(hideInProse(text, this.hider('request'), this.hider('response')));
  }

  /** Evidence that is text already. What its requests held in secret is also removed where it is echoed. */
  evidence(evidence: Evidence): Evidence {
    const requests: string[] = [];
    const unecho = this.echoRemover(() =>
      requests.push(...evidence.exchanges.map(({ request }) => this.message(request, 'request'))),
    );
    return {
      ...evidence,
      summary: unecho(this.body(evidence.summary, 'response')),
      exchanges: evidence.exchanges.map((exchange, index) => ({
        ...exchange,
        request: unecho(requests[index] ?? ''),
        response: unecho(this.message(exchange.response, 'response')),
      })),
      command: evidence.command && unecho(this.command(evidence.command)),
    };
  }

  /** Redacts every string in a JSON value. */
  value<Value>(value: Value): Value {
    if (typeof value === 'string') return this.text(value) as Value;
    if (Array.isArray(value)) return value.map((item: unknown) => this.value(item)) as Value;
    if (typeof value !== 'object' || value === null) return value;
    const entries = Object.entries(value).map(([key, item]: [string, unknown]) => [key, this.value(item)]);
    return Object.fromEntries(entries) as Value;
  }

  /** Whether JSON that has to stay whole must be encrypted. */
  holdsSecret(json: string): boolean {
    return json.includes('"type":"password"') || this.body(json) !== json;
  }

  /** The values that this redactor takes out of fields while it does the work, if they are distinctive. */
  secretsRemovedBy(work: () => unknown): string[] {
    const outer = this.removed;
    const removed = new Set<string>();
    this.removed = removed;
    try {
      work();
    } finally {
      this.removed = outer;
    }
    for (const secret of removed) outer?.add(secret);
    return [...removed].filter(isDistinctive);
  }

  /** Gives a way to remove those values from any other text. */
  echoRemover(work: () => unknown): (text: string) => string {
    const matcher = echoMatcherOf(this.secretsRemovedBy(work));
    return (text) => (matcher ? text.replace(matcher, REDACTED) : text);
  }

  private withoutLiterals(text: string): string {
    const rest = this.removeKnown(text).replace(JSON_WEB_TOKEN, REDACTED);
    return this.echoes ? rest.replace(this.echoes, REDACTED) : rest;
  }

  private hider(side: Side, depth = 0): Hide {
    return (name, value) => {
      const spared = this.payloads.get(value);
      if (spared !== undefined) return spared;
      const secrets = secretsInField(name, value, side);
      for (const secret of secrets) this.removed?.add(secret);
      const rest = secrets.reduce((text, secret) => text.replace(secret, REDACTED), value);
      if (!/[=@:]/.test(rest) || isSecretName(name)) return rest;
      if (depth >= MAX_NESTING) return REDACTED;

      const [inner, lone] = [this.hider(side, depth + 1), this.hider('response', depth + 1)];
      return isJsonLike(rest) ? hideInBody(rest, inner) : hideInSource(hideInProse(rest, inner, lone), lone);
    };
  }
}

function echoMatcherOf(secrets: readonly string[]): RegExp | undefined {
  return matcherOf(secrets.filter(({ length }) => length <= MAX_ECHO_LENGTH).slice(0, MAX_ECHOES));
}
