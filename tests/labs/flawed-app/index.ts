import { randomUUID } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { unescape as percentDecode } from 'node:querystring';
import { text as bodyOf } from 'node:stream/consumers';
import { decodeXML } from 'entities';
import { HARDENED, links, type MockResponse, type Site, site, wordPaths } from '../servers.js';
import type { Case } from './case.js';
import { INJECTION_CASES, layOutFiles, ROBOTS } from './injection.js';
import { WEB_CASES } from './web.js';
import { XSS_CASES } from './xss.js';

export const CASES = [...XSS_CASES, ...INJECTION_CASES, ...WEB_CASES];

export interface Twin extends Case {
  path: string;
  isSafe: boolean;
  stored: string[];
}

export interface FlawedApp extends Site {
  twins: Twin[];
  /** Set it to change what the pages say. */
  reword?: (body: string, twin: Twin) => string;
  /** Set it to have the cases answer nothing once the site has had this many requests. */
  maxRequests?: number;
  /** The twin that a URL belongs to. */
  twinAt(url: string): Twin | undefined;
}

/** Serves every case and its safe twin at paths that say nothing of which is which. */
export async function flawedApp(cases: Case[] = CASES): Promise<FlawedApp> {
  layOutFiles();
  const paths = wordPaths(2 * cases.length);
  const twins = paths.map(
    (path, index): Twin => ({
      ...cases[index >> 1]!,
      path,
      isSafe: (index + (index >> 1)) % 2 === 0,
      stored: [],
    }),
  );
  const twinAt = (url: string) =>
    twins.find(({ path }) => new URL(url, 'http://lab.invalid').pathname.split('/')[1] === path.slice(1));
  const tokens = new Set<string>();

  async function answer(
    twin: Twin,
    url: URL,
    request: IncomingMessage,
  ): Promise<MockResponse | { raw: string }> {
    const [, , part, inPath = ''] = url.pathname.split('/');
    const body = await bodyOf(request);
    const fields = fieldsOf(twin, body, url);
    const context = {
      value: twin.via === 'path' ? percentDecode(inPath) : inputOf(twin, fields, body, request),
      isSafe: twin.isSafe,
      request,
      fields,
      stored: twin.stored,
    };
    if (part === undefined) return entrance(twin, tokens);
    if (part === 'list.html') return twin.shows?.(context) ?? { status: 404 };
    if (twin.via?.endsWith('CSRF token') && !tokens.delete(fields.get('csrf') ?? ''))
      return { status: 403, body: 'Bad token.' };
    // Only the case that is about forgery is open to it.
    const isForged = request.method === 'POST' && request.headers['sec-fetch-site'] === 'cross-site';
    return isForged && twin.check !== 'csrf' ? { status: 403 } : twin.answer(context);
  }

  const lab = await site({
    '/': {
      headers: { ...HARDENED, 'set-cookie': 'session=lab; HttpOnly; SameSite=None; Path=/' },
      body: links(...paths),
    },
    '/robots.txt': { headers: { 'content-type': 'text/plain' }, body: ROBOTS },
    '/openapi.json': () => ({ headers: { 'content-type': 'application/json' }, body: description(twins) }),
    '*'(url, request, response) {
      const twin = twinAt(url.href);
      if (!twin) return { status: 404 };
      if (app.requests.length > (app.maxRequests ?? Infinity)) return undefined;
      answer(twin, url, request).then(
        (mocked) => send(mocked, response, (body) => app.reword?.(body, twin) ?? body),
        () => response.writeHead(400).end(),
      );
      return undefined;
    },
  });
  const app: FlawedApp = Object.assign(lab, { twins, twinAt });
  return app;
}

function entrance({ path, via = 'query', sample = 'hello', shows }: Twin, tokens: Set<string>): MockResponse {
  if (via === 'cookie' || via === 'pair in a cookie') {
    const cookie = `v=${via === 'cookie' ? sample : `v=${sample}&lang=en`}; Path=${path}`;
    return { headers: { 'set-cookie': cookie }, body: links(`${path}/do.html`) };
  }
  if (via.endsWith('base64')) {
    const value = btoa(via === 'base64' ? sample : JSON.stringify({ page: 1, v: sample }));
    return links(`${path}/do.html?v=${encodeURIComponent(value)}`);
  }
  if (via === 'file name')
    return `<form method="post" action="${path}/do.html" enctype="multipart/form-data"><input type="file" name="v"><button>Send</button></form>`;
  if (via === 'query') return links(`${path}/do.html?v=${encodeURIComponent(sample)}`);
  if (via === 'path') return links(`${path}/do.html/${sample}`);
  if (via === 'none' || via === 'header') return links(`${path}/do.html`);
  if (via === 'json' || via === 'xml') return 'See the description of the API.';
  const token = randomUUID();
  if (via.endsWith('CSRF token')) tokens.add(token);
  return `<form method="${via.startsWith('GET') ? 'get' : 'post'}" action="${path}/do.html" ${via === 'multipart' ? 'enctype="multipart/form-data"' : ''}>
    ${via.endsWith('CSRF token') ? `<input type="hidden" name="csrf" value="${token}">` : ''}
    <input name="v" value="${shows ? '' : sample}"><button>Send</button></form>${shows ? links(`${path}/list.html`) : ''}`;
}

function inputOf(
  { via, sample = '' }: Twin,
  fields: URLSearchParams,
  body: string,
  { headers }: IncomingMessage,
): string {
  const given = fields.get('v') ?? '';
  const cookie = /(?:^|; )v=([^;]*)/.exec(headers.cookie ?? '')?.[1];
  const decoded = Buffer.from(given, 'base64').toString();
  switch (via) {
    case 'cookie':
      return percentDecode(cookie ?? sample);
    case 'pair in a cookie':
      return percentDecode(/^v=([^&]*)/.exec(cookie ?? '')?.[1] ?? sample);
    case 'header':
      return String(headers['x-forwarded-for'] ?? '');
    case 'base64':
      return decoded;
    case 'JSON in base64':
      return String(JSON.parse(decoded || '{}').v);
    case 'xml':
      return decodeXML(/<v>([^<]*)<\/v><\/\w+>\s*$/s.exec(body)?.[1] ?? '');
    case 'file name':
      return percentDecode(/filename="(.*)"/.exec(body)?.[1] ?? '');
    default:
      return given;
  }
}

function fieldsOf({ via }: Twin, body: string, url: URL): URLSearchParams {
  if (body === '') return url.searchParams;
  if (via === 'json') return new URLSearchParams({ v: String(JSON.parse(body).v) });
  return new URLSearchParams(
    via === 'multipart' ? { v: /name="v"\r\n\r\n(.*?)\r\n--/s.exec(body)?.[1] ?? '' } : body,
  );
}

function description(twins: Twin[]): string {
  const operations = twins
    .filter(({ via }) => via === 'json' || via === 'xml')
    .map(({ path, via, sample = 'hello' }) => {
      const schema = { type: 'object', properties: { v: { type: 'string', example: sample } } };
      return [
        `${path}/do.html`,
        { post: { requestBody: { content: { [`application/${via}`]: { schema } } }, responses: {} } },
      ];
    });
  return JSON.stringify({
    openapi: '3.0.3',
    info: { title: 'Lab', version: '1' },
    paths: Object.fromEntries(operations),
  });
}

function send(
  mocked: MockResponse | { raw: string },
  response: ServerResponse,
  reword: (body: string) => string,
): void {
  if (typeof mocked !== 'string' && 'raw' in mocked) {
    response.socket?.end(mocked.raw);
    return;
  }
  const { status = 200, headers = {}, body = '' } = typeof mocked === 'string' ? { body: mocked } : mocked;
  response
    .writeHead(status, { 'content-type': 'text/html; charset=utf-8', ...HARDENED, ...headers })
    .end(reword(String(body)));
}

/** Which flawed cases a scanner found, and where it raised an alarm that is none. */
export function score(app: FlawedApp, findings: { check: string; location: string; places?: string[] }[]) {
  const checks = new Set(app.twins.map(({ check }) => check));
  const alarms = findings
    .filter(({ check }) => checks.has(check))
    .flatMap(({ check, location: first, places = [] }) =>
      [...new Set([first, ...places])].map((location) => ({ check, location, twin: app.twinAt(location) })),
    );
  const flawed = app.twins.filter(({ isSafe }) => !isSafe);
  return {
    flawed: flawed.length,
    missed: flawed
      .filter((twin) => !alarms.some((alarm) => alarm.twin === twin && alarm.check === twin.check))
      .map(({ check, name }) => `${check}: ${name}`),
    onTwins: alarms
      .filter(({ twin }) => twin?.isSafe !== false)
      .map(({ check, twin, location }) => `${check} at ${twin?.name ?? location}`),
    ofAnotherClass: alarms
      .filter(({ twin, check }) => twin?.isSafe === false && twin.check !== check)
      .map(({ check, twin }) => `${check} at ${twin!.check}: ${twin!.name}`),
  };
}
