import * as z from 'zod';
import { LIMITS } from '../../../shared/catalogue/limits.js';
import { truncate } from '../../../shared/support/text.js';
import { type Expression, parseText } from '../language/syntax.js';
import { Unsupported } from '../language/values.js';
import { OPERATORS } from './operators.js';
import { bytesSchema, choiceOf, countSchema, entriesOf, flagSchema, listOf, textSchema } from './scalars.js';

const METHODS = ['GET', 'HEAD', 'OPTIONS', 'TRACE', 'POST', 'PUT', 'PATCH', 'DELETE', 'PROPFIND'];
const MAX_HEADERS = 100;
const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]+$/;
/** They describe the connection, which is the gate's. */
const SET_BY_THE_GATE = ['connection', 'keep-alive', 'content-length'];
const CHANGES_THE_FRAMING = ['transfer-encoding', 'upgrade', 'expect'];

type Header = [name: string, value: string];

/** One request, with its markers yet to be filled in. Its parts are told apart first, so that no value can add one. */
export interface RequestPattern {
  method: string;
  /** A whole URL, or in a raw request also a path. */
  target: Expression;
  headers: [name: string, value: Expression][];
  body: Expression | undefined;
  /** It is sent with the first payload only. */
  isOnce: boolean;
}

/** The files that it may name have been read into it by now. */
const payloadSchema = z.preprocess((values) => {
  if (typeof values === 'string') throw new Unsupported('its payload file is not among the helpers');
  return values;
}, z.array(textSchema));

export const httpBlockSchema = z
  .strictObject({
    ...OPERATORS,
    name: z.string().optional(),
    method: z.string().toUpperCase().default('GET'),
    path: listOf(bytesSchema),
    raw: listOf(bytesSchema),
    headers: entriesOf(bytesSchema),
    body: bytesSchema.default(''),
    payloads: entriesOf(payloadSchema),
    attack: choiceOf('batteringram', 'pitchfork', 'clusterbomb').default('batteringram'),
    redirects: flagSchema,
    'host-redirects': flagSchema,
    'max-redirects': countSchema.default(0),
    'max-size': countSchema.optional(),
    'stop-at-first-match': flagSchema,
    'iterate-all': flagSchema,
    'disable-cookie': flagSchema,
    'disable-path-automerge': flagSchema,
    'skip-variables-check': flagSchema,
    unsafe: flagSchema,
    // These change nothing: it is done anyway, or the gate decides.
    'cookie-reuse': flagSchema,
    'req-condition': flagSchema,
    'read-all': flagSchema,
    threads: countSchema.optional(),
  })
  .transform(({ method, path, raw, headers, body, ...block }) => {
    if (path.length > 0 === raw.length > 0) throw new Unsupported('it needs either "path" or "raw"');
    const follows = block.redirects || block['host-redirects'];
    return {
      ...block,
      protocol: 'http' as const,
      /** Raw requests are steps that follow one another. Paths are alternatives. */
      isRaw: raw.length > 0,
      maxRedirects: follows ? Math.min(block['max-redirects'] || LIMITS.redirects, LIMITS.redirects) : 0,
      requests: [
        ...path.map((target) => patternOf(method, target.trim(), headers, withCrLf(body))),
        ...raw.map((text) => parseRaw(text, headers, block.unsafe)),
      ],
    };
  });
export type HttpBlock = z.infer<typeof httpBlockSchema>;

function parseRaw(text: string, sharedHeaders: readonly Header[], isUnsafe: boolean): RequestPattern {
  const [head = '', rest = ''] = withCrLf(text).split(/\r\n\r\n(.*)/s);
  const lines = head.trim().split('\r\n');
  const annotations = lines.splice(
    0,
    lines.findIndex((line) => !line.startsWith('@')),
  );
  const unknown = annotations.find(
    (line) => !/^@(?:once|timeout|(?:host|tls-sni): *\{\{Hostname\}\})/i.test(line),
  );
  if (unknown) throw new Unsupported(`"${truncate(unknown.replace(/:.*/s, ''), 40)}" is not supported`);

  const [requestLine = '', ...headerLines] = lines;
  const [, method, target] = /^(\S+) (.*)HTTP\/[\d.]+$/.exec(requestLine.trim()) ?? [];
  if (method === undefined || target === undefined) throw malformed();
  const headers = headerLines.map((line): Header => {
    const [name = '', value] = line.trim().split(/:(.*)/s);
    if (value === undefined) throw malformed();
    return [name, value.trim()];
  });
  const body = headers.some(([, value]) => value.includes('multipart/')) ? rest : rest.replace(/\r\n$/, '');

  // An unsafe request is meant byte for byte, and is sent only if it is well-formed HTTP.
  const names = headers.map(([name]) => name.toLowerCase());
  const isOdd =
    new Set(names).size < names.length ||
    !/^(?:\/|\{\{)\S* $/.test(target) ||
    !names.includes('host') ||
    (names.includes('content-length') && body === '');
  if (isUnsafe && isOdd) throw malformed();
  const isOnce = annotations.some((line) => line.startsWith('@once'));
  return { ...patternOf(method, target.trim(), [...headers, ...sharedHeaders], body), isOnce };
}

function patternOf(method: string, target: string, given: readonly Header[], body: string): RequestPattern {
  if (!METHODS.includes(method)) throw new Unsupported(`"method: ${truncate(method, 40)}" is not supported`);
  if (given.length > MAX_HEADERS) throw new Unsupported('it sends an oversized request');
  const headers = given.flatMap(([written, value]): RequestPattern['headers'] => {
    const name = written.trim().toLowerCase();
    if (!HEADER_NAME.test(name)) throw malformed();
    if (CHANGES_THE_FRAMING.includes(name)) throw new Unsupported(`the header "${name}" is not supported`);
    return SET_BY_THE_GATE.includes(name) ? [] : [[name, parseText(value)]];
  });
  return {
    method,
    target: parseText(target),
    headers,
    body: body ? parseText(body) : undefined,
    isOnce: false,
  };
}

function withCrLf(text: string): string {
  return text.includes('\r\n') ? text : text.replaceAll('\n', '\r\n');
}

function malformed(): Unsupported {
  return new Unsupported('a request is not well-formed HTTP');
}
