import { type HttpResponse, headerValues } from '../../../platform/net/http-message.js';
import { targetOf, writtenHrefOf } from '../../../platform/net/written-url.js';
import type { Evidence } from '../../../shared/contracts/finding.js';
import { REDACTED, type Redactor } from '../../../shared/redaction/redact.js';
import { shellLine, truncate } from '../../../shared/support/text.js';
import { maskCredentials } from '../../secrets/credentials.js';

const MAX_HEADERS_SHOWN = 40;
const MAX_LINE_LENGTH = 400;
const MAX_EXCERPT_LENGTH = 800;
const MAX_BODY_LENGTH = 4000;
export const MAX_CREDENTIAL_LENGTH = 8192;
const SECRET_HEADER = /auth(?!enticate)|token|secret|session|key|csrf/i;

/** A response to show, and the relevant part of its body if it has one. */
export interface EvidenceResponse {
  response: HttpResponse;
  excerpt?: string;
}

/** The first exhibit is the probe, which the `curl` line repeats; controls follow it. */
export function evidenceOf(
  summary: string,
  exhibits: readonly [EvidenceResponse, ...EvidenceResponse[]],
  redactor: Redactor,
): Evidence {
  const unecho = redactor.echoRemover(() => exhibits.map(({ response }) => sentBy(response, redactor)));
  // Redacted before it is cut, or half of a secret could stay.
  const quote = (redacted: string, length: number): string => truncate(unecho(redacted), length);

  const exchanges = exhibits.map(({ response, excerpt }) => {
    const { url, method = 'GET', headers } = response.request;
    const protocol = response.isHttp2 ? 'HTTP/2' : 'HTTP/1.1';
    const { target, body } = sentBy(response, redactor);
    const host = headers?.host === undefined ? [`Host: ${url.host}`] : [];
    const sent = body === undefined ? [] : ['', quote(body, MAX_BODY_LENGTH)];
    const head = responseHeaders(response).map((line) => quote(redactor.text(masked(line)), MAX_LINE_LENGTH));
    const told =
      excerpt === undefined
        ? []
        : ['', quote(redactor.body(masked(excerpt), 'response'), MAX_EXCERPT_LENGTH)];
    return {
      request: [
        `${method} ${target} ${protocol}`,
        ...host,
        ...requestHeaders(response, redactor),
        ...sent,
      ].join('\n'),
      response: [`${protocol} ${response.status}`, ...head, ...told].join('\n'),
      protocol,
      status: response.status,
    };
  });
  return { summary: unecho(summary), exchanges, command: curlOf(exhibits[0].response, redactor) };
}

/** A part of a text, in which a credential is masked even if only one end of it is in that part. */
export function excerptOf(text: string, from: number, to: number): string {
  const start = Math.max(0, from - MAX_CREDENTIAL_LENGTH);
  return masked(text.slice(start, to + MAX_CREDENTIAL_LENGTH)).slice(Math.max(0, from) - start, to - start);
}

export function masked(text: string): string {
  return maskCredentials(text).masked;
}

function sentBy(
  { request: { url, body } }: HttpResponse,
  redactor: Redactor,
): { target: string; body?: string } {
  return {
    target: redactor.url(masked(targetOf(url))),
    body: body && redactor.body(masked(body)),
  };
}

/** Over TLS, curl would otherwise choose a version of HTTP by itself. */
export function curlFlagsOf({ url, isHttp2 }: HttpResponse): string[] {
  return url.protocol === 'https:' ? ['-sigk', isHttp2 ? '--http2' : '--http1.1'] : ['-sig'];
}

function curlOf(response: HttpResponse, redactor: Redactor): string {
  const { url, method = 'GET', body, charset } = response.request;
  const words = ['curl', ...curlFlagsOf(response)];
  if (writtenHrefOf(url) !== url.href) words.push('--path-as-is');
  if (method === 'HEAD') words.push('--head');
  else if (method !== (body === undefined ? 'GET' : 'POST')) words.push('-X', method);
  for (const header of requestHeaders(response, redactor)) words.push('-H', header);
  const [shown, target] = [body && redactor.body(masked(body)), redactor.url(masked(writtenHrefOf(url)))];
  if (shown === undefined) return shellLine(...words, target);
  if (charset !== 'latin1') return shellLine(...words, '--data-raw', shown, target);
  // No argument can hold every byte.
  const octal = shown.replace(
    /[^ -[\]-~]/g,
    (byte) => `\\0${byte.charCodeAt(0).toString(8).padStart(3, '0')}`,
  );
  return `${shellLine('printf', '%b', octal)} | ${shellLine(...words, '--data-binary', '@-', target)}`;
}

function requestHeaders({ request, userHeaders }: HttpResponse, redactor: Redactor): string[] {
  const own = Object.entries(request.headers ?? {}).map(
    ([name, value]) => `${name}: ${redactor.text(value)}`,
  );
  const cookies = Object.entries(request.cookies ?? {}).map(
    ([name, value]) => `${name}=${redactor.field(name, value)}`,
  );
  const changed = cookies.length > 0 ? [`cookie: ${cookies.join('; ')}`] : [];
  return [...userHeaders.map((name) => `${name}: ${REDACTED}`), ...own, ...changed];
}

function responseHeaders(response: HttpResponse): string[] {
  const lines = Object.keys(response.headers).flatMap((name) =>
    headerValues(response, name).map((value) => `${name}: ${shownHeaderValue(name, value)}`),
  );
  return lines.slice(0, MAX_HEADERS_SHOWN);
}

/** The value of a response's header, unless it is a credential. A cookie keeps its name and attributes. */
export function shownHeaderValue(name: string, value: string): string {
  if (name === 'set-cookie') return value.replace(/^([^=;]*=)?[^;]*/, `$1${REDACTED}`);
  return SECRET_HEADER.test(name) ? REDACTED : value;
}
