import { type HttpReply, headerValues } from '../../../platform/net/http/reply.js';
import type { Evidence } from '../../../shared/contracts/finding.js';
import { REDACTED, type Redactor } from '../../../shared/redaction/redact.js';
import { shellLine, truncate } from '../../../shared/support/text.js';
import { maskCredentials } from '../../secrets/credentials.js';

const PROTOCOL = 'HTTP/1.1';
const MOST_HEADERS_SHOWN = 40;
const LONGEST_LINE = 400;
const LONGEST_EXCERPT = 800;
const LONGEST_BODY = 4000;
const LONGEST_CREDENTIAL = 8192;
const SECRET_HEADER = /auth(?!enticate)|token|secret|session|key|csrf/i;

/** A reply to show, and the telling part of its body if it has one. */
export interface Exhibit {
  reply: HttpReply;
  excerpt?: string;
}

/** The first exhibit is the probe, which the `curl` line repeats; controls follow it. */
export function evidenceOf(
  summary: string,
  exhibits: readonly [Exhibit, ...Exhibit[]],
  redactor: Redactor,
): Evidence {
  const unecho = redactor.echoRemover(() => exhibits.map(({ reply }) => sentBy(reply, redactor)));
  // Redacted before it is cut, or half of a secret could stay.
  const quote = (redacted: string, length: number): string => truncate(unecho(redacted), length);

  const exchanges = exhibits.map(({ reply, excerpt }) => {
    const { url, method = 'GET', headers } = reply.request;
    const { target, body } = sentBy(reply, redactor);
    const host = headers?.host === undefined ? [`Host: ${url.host}`] : [];
    const sent = body === undefined ? [] : ['', quote(body, LONGEST_BODY)];
    const head = responseHeaders(reply).map((line) => quote(redactor.text(masked(line)), LONGEST_LINE));
    const told =
      excerpt === undefined ? [] : ['', quote(redactor.body(masked(excerpt), 'response'), LONGEST_EXCERPT)];
    return {
      request: [`${method} ${target} ${PROTOCOL}`, ...host, ...requestHeaders(reply, redactor), ...sent].join(
        '\n',
      ),
      response: [`${PROTOCOL} ${reply.status}`, ...head, ...told].join('\n'),
      protocol: PROTOCOL,
      status: reply.status,
    };
  });
  return { summary: unecho(summary), exchanges, command: curlOf(exhibits[0].reply, redactor) };
}

/** A part of a text, in which a credential is masked even if only one end of it is in that part. */
export function excerptOf(text: string, from: number, to: number): string {
  const start = Math.max(0, from - LONGEST_CREDENTIAL);
  return masked(text.slice(start, to + LONGEST_CREDENTIAL)).slice(Math.max(0, from) - start, to - start);
}

function masked(text: string): string {
  return maskCredentials(text).masked;
}

function sentBy(
  { request: { url, body } }: HttpReply,
  redactor: Redactor,
): { target: string; body?: string } {
  return {
    target: redactor.url(masked(url.pathname + url.search)),
    body: body && redactor.body(masked(body)),
  };
}

function curlOf(reply: HttpReply, redactor: Redactor): string {
  const { url, method = 'GET', body } = reply.request;
  const words = ['curl', url.protocol === 'https:' ? '-sigk' : '-sig'];
  if (method === 'HEAD') words.push('--head');
  else if (method !== (body === undefined ? 'GET' : 'POST')) words.push('-X', method);
  for (const header of requestHeaders(reply, redactor)) words.push('-H', header);
  if (body !== undefined) words.push('--data-raw', redactor.body(masked(body)));
  return shellLine(...words, redactor.url(masked(url.href)));
}

function requestHeaders({ request, userHeaders }: HttpReply, redactor: Redactor): string[] {
  const own = Object.entries(request.headers ?? {}).map(
    ([name, value]) => `${name}: ${redactor.text(value)}`,
  );
  return [...userHeaders.map((name) => `${name}: ${REDACTED}`), ...own];
}

function responseHeaders(reply: HttpReply): string[] {
  const lines = Object.keys(reply.headers).flatMap((name) =>
    headerValues(reply, name).map((value) => {
      if (name === 'set-cookie') return `${name}: ${value.replace(/^([^=;]*=)?[^;]*/, `$1${REDACTED}`)}`;
      return `${name}: ${SECRET_HEADER.test(name) ? REDACTED : value}`;
    }),
  );
  return lines.slice(0, MOST_HEADERS_SHOWN);
}
