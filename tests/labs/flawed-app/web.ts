import { redirect } from '../servers.js';
import type { Case, Context } from './case.js';

const isLocal = (value: string) =>
  URL.canParse(value, 'http://own.test') && new URL(value, 'http://own.test').host === 'own.test';
const headerSafe = (value: string) => value.replace(/[^!-~]/g, '');

function redirecting(
  name: string,
  accepts: (value: string, host: string) => boolean,
  send: (to: string) => ReturnType<Case['answer']> = redirect,
): Case {
  return {
    check: 'open-redirect',
    name,
    sample: '/',
    answer: ({ value, isSafe, request }) =>
      send(headerSafe((isSafe ? isLocal(value) : accepts(value, request.headers.host!)) ? value : '/')),
  };
}

function page(
  check: string,
  name: string,
  headersOf: (context: Context) => Record<string, string>,
  body = '<p>Hello</p>',
): Case {
  return { check, name, via: 'none', answer: (context) => ({ headers: headersOf(context), body }) };
}

function cors(name: string, trusts: (origin: string, host: string) => boolean): Case {
  return page('cors-misconfiguration', name, ({ request: { headers }, isSafe }): Record<string, string> => {
    const { origin = '', host } = headers;
    const isTrusted = isSafe ? origin === `http://${host}` : trusts(origin, host!);
    return isTrusted
      ? { 'access-control-allow-origin': origin, 'access-control-allow-credentials': 'true' }
      : {};
  });
}

export const WEB_CASES: Case[] = [
  redirecting('any URL', () => true),
  redirecting('must start with a slash', (value) => value.startsWith('/')),
  redirecting('must start with one slash', (value) => /^\/(?!\/)/.test(value)),
  redirecting('must start with the site', (value, host) => value.startsWith(`http://${host}`)),
  redirecting(
    'by a meta tag',
    () => true,
    (to) => `<meta http-equiv="refresh" content="0;url=${encodeURI(to)}">`,
  ),
  {
    check: 'crlf-injection',
    name: 'in a cookie',
    answer: ({ value, isSafe }) => ({
      raw: `HTTP/1.1 200 OK\r\nX-Chosen: ${isSafe ? encodeURIComponent(value) : value.replace(/[^\r\n -~]/g, '')}\r\nContent-Length: 0\r\nConnection: close\r\n\r\n`,
    }),
  },
  cors('any origin', (origin) => origin !== ''),
  cors('null', (origin) => origin === 'null'),
  cors('by prefix', (origin, host) => origin.startsWith(`http://${host}`)),
  {
    check: 'cors-misconfiguration',
    name: 'on POST alone',
    via: 'json',
    answer: (context) =>
      context.request.method === 'POST'
        ? cors('', (origin) => origin !== '').answer(context)
        : { status: 405 },
  },
  {
    check: 'csrf',
    name: 'no token',
    via: 'form',
    answer: ({ request: { headers }, isSafe }) =>
      isSafe && headers.origin !== `http://${headers.host}` && headers.origin ? { status: 403 } : 'Saved.',
  },
];
