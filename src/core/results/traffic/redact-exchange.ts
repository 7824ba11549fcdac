import { unescape as percentDecode } from 'node:querystring';
import { isCredential, isHarmless, secretsOf } from '../../platform/net/credentials.js';
import type { Exchanged } from '../../platform/net/http/exchanged.js';
import { SIGN_IN } from '../../platform/net/http/send-options.js';
import { type HttpResponse, headerValues } from '../../platform/net/http-message.js';
import { targetOf } from '../../platform/net/written-url.js';
import { decodeBody } from '../../scanner/web/extract/index.js';
import { MAX_CREDENTIAL_LENGTH, masked, shownHeaderValue } from '../../scanner/web/pages/evidence.js';
import { TRAFFIC_LIMITS } from '../../shared/catalogue/limits.js';
import { hideInBody } from '../../shared/redaction/bodies.js';
import { Echoes } from '../../shared/redaction/echoes.js';
import { isDistinctive } from '../../shared/redaction/fields.js';
import { REDACTED, type Redactor } from '../../shared/redaction/redact.js';
import { messageOf } from '../../shared/support/errors.js';
import type { Entry, HeaderPair, Omission } from './entry.js';

const { each } = TRAFFIC_LIMITS;
const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]{1,200}$/;
const SCHEME = /^(?:basic|bearer|digest|negotiate|ntlm|token) /i;
/** A cookie that remembers a page is no secret, and its value is all over the record. */
const PLACE = /^(?:\/|https?:)/;

/** The parts of an exchange that there is room for. */
export interface Wanted {
  body: boolean;
  responseHeaders: boolean;
  responseBody: boolean;
}

type Redacted = Pick<Entry, 'target' | 'headers' | 'body' | 'error' | 'responseHeaders' | 'responseBody'>;

/** Redacts and cuts the texts of an exchange. A secret of any part is also removed wherever another echoes it. */
export class ExchangeRedactor {
  private readonly echoes = new Echoes();
  /** Most requests of a scan without cookies have the very same headers. */
  private usual: { sent: object; shown: HeaderPair[] } | undefined;

  constructor(private readonly redactor: Redactor) {}

  /** @param omissions What is cut is added. */
  redact(exchange: Exchanged, wanted: Wanted, omissions: Set<Omission>): Redacted {
    const { redactor } = this;
    const { request, response, options } = exchange;
    const carried: string[] = [];
    let [headers, responseHeaders]: [HeaderPair[], HeaderPair[]] = [[], []];
    let [target, body, responseBody] = ['', '', ''];

    const removed = redactor.secretsRemovedBy(() => {
      const path = targetOf(request.url);
      target = within(path, each.head, 'headCut', omissions, (text) => redactor.url(text));
      headers = this.requestHeaders(exchange, carried, omissions);
      // A part that is not kept is still read for the secrets that the response may echo.
      if ((wanted.body || wanted.responseBody) && request.body) {
        body = within(request.body, each.requestBody, 'requestBodyCut', omissions, (text) =>
          // A page's script may send the password in any form, and under any name.
          redactor.body(options.sender === SIGN_IN ? hideInBody(text, () => REDACTED) : text),
        );
      }
      if (!response) return;
      if (wanted.responseHeaders || wanted.responseBody)
        responseHeaders = this.responseHeaders(response, carried, omissions);
      if (wanted.responseBody) responseBody = this.responseBody(response, omissions);
    });

    const failure = response ? response.cut : messageOf(exchange.error);
    const values = [...headers, ...responseHeaders].map(([, value]) => value);
    const texts = [target, body, responseBody, failure ? redactor.text(failure) : '', ...values];
    const shown = this.echoes.remove([...carried.filter(isDistinctive), ...removed], texts);
    const withValues = (pairs: HeaderPair[], from: number): HeaderPair[] =>
      shown === texts ? pairs : pairs.map(([name], index) => [name, shown[from + index] ?? '']);
    const first = texts.length - values.length;
    return {
      target: shown[0] ?? '',
      body: (wanted.body && shown[1]) || undefined,
      responseBody: shown[2] || undefined,
      error: shown[3] || undefined,
      headers: withValues(headers, first),
      responseHeaders: wanted.responseHeaders ? withValues(responseHeaders, first + headers.length) : [],
    };
  }

  /** @param carried The credentials in them are added. */
  private requestHeaders(
    { request, outgoing }: Exchanged,
    carried: string[],
    omissions: Set<Omission>,
  ): HeaderPair[] {
    if (this.usual?.sent === outgoing.headers) return this.usual.shown;
    const own = outgoing.userHeaders.map((name) => name.toLowerCase());
    const cookieOf = (pair: string): string => {
      const [, name = '', value = ''] = /^(?:([^=]*)=)?(.*)$/s.exec(pair) ?? [];
      // A probe's payload is shown, as it is in evidence.
      if (request.cookies?.[name] === value) return `${name}=${this.redactor.field(name, value)}`;
      carried.push(...secretsOfCookie(value));
      return `${name}${name && '='}${REDACTED}`;
    };
    const pairs = Object.entries(outgoing.headers).map(([name, value]): HeaderPair => {
      if (name === 'cookie') return [name, value.split(/;\s*/).map(cookieOf).join('; ')];
      const header = { name, value };
      if (!isCredential(header) && (isHarmless(header) || !own.includes(name))) return [name, value];
      carried.push(...secretsOf(header));
      return [name, (SCHEME.exec(value)?.[0] ?? '') + REDACTED];
    });
    const shown = this.headers(pairs, omissions);
    if (!request.headers && !outgoing.headers.cookie && own.length === 0)
      this.usual = { sent: outgoing.headers, shown };
    return shown;
  }

  private responseHeaders(response: HttpResponse, carried: string[], omissions: Set<Omission>): HeaderPair[] {
    const pairs = Object.keys(response.headers).flatMap((name) =>
      headerValues(response, name).map((value): HeaderPair => {
        const shown = shownHeaderValue(name, value);
        if (name === 'set-cookie') carried.push(...secretsOfCookie(/=([^;]*)/.exec(value)?.[1] ?? ''));
        else if (shown !== value) carried.push(...secretsOf({ name, value }));
        return [name, shown];
      }),
    );
    return this.headers(pairs, omissions);
  }

  /** As one text, which costs a tenth of redacting each. */
  private headers(all: HeaderPair[], omissions: Set<Omission>): HeaderPair[] {
    const pairs = all.filter(([name]) => HEADER_NAME.test(name)).slice(0, each.headers);
    if (all.length > each.headers) omissions.add('headCut');
    const lines = pairs.map(([, value]) => value.replace(/[\r\n]/g, ' ')).join('\n');
    const values = within(lines, each.head, 'headCut', omissions, (text) => this.redactor.text(text)).split(
      '\n',
    );
    return pairs.slice(0, values.length).map(([name], index) => [name, values[index] ?? '']);
  }

  private responseBody(response: HttpResponse, omissions: Set<Omission>): string {
    // Enough for the limit and its margin, at four bytes a character.
    const bytes = response.body.subarray(0, 4 * (each.responseBody + MAX_CREDENTIAL_LENGTH));
    const cut = bytes.length < response.body.length ? 'It is too long to keep' : response.cut;
    const text = decodeBody({ ...response, body: bytes, cut });
    return within(text, each.responseBody, 'responseBodyCut', omissions, (start) =>
      this.redactor.document(start),
    );
  }
}

function secretsOfCookie(value: string): string[] {
  const decoded = percentDecode(value.replace(/^"|"$/g, ''));
  return PLACE.test(decoded) ? [] : [decoded];
}

/** Redacts a text before it is cut, and with a margin, or half of a secret could stay. */
function within(
  text: string,
  limit: number,
  omission: Omission,
  omissions: Set<Omission>,
  redact: (text: string) => string,
): string {
  const read = text.slice(0, limit + MAX_CREDENTIAL_LENGTH);
  const shown = redact(masked(read));
  const end = Math.min(limit, shown.length - (read.length < text.length ? MAX_CREDENTIAL_LENGTH : 0));
  if (end === shown.length) return shown;
  omissions.add(omission);
  return shown.slice(0, Math.max(0, end)).replace(/[\ud800-\udbff]$/, '');
}
