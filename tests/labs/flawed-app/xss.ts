import type { MockResponse } from '../servers.js';
import { type Case, escaped } from './case.js';

const same = (text: string) => text;
const forScript = (text: string) =>
  text.replace(/[^\w ]/g, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);
const noAngles = (text: string) => text.replaceAll('<', '&lt;').replaceAll('>', '&gt;');
const httpOnly = (text: string) => (/^(?!\s*javascript:|\/\/)/i.test(text) ? escaped(text) : '#');
const wordOnly = (text: string) => text.replace(/\W/g, '');
const forStyle = (text: string) =>
  text.replace(/\W/g, (character) => `\\${character.charCodeAt(0).toString(16)} `);

function reflected(
  name: string,
  page: (text: string) => string,
  { flawed = same, safe = escaped } = {},
  via?: Case['via'],
): Case {
  return {
    check: 'reflected-xss',
    name,
    via,
    answer: ({ value, isSafe }) => page((isSafe ? safe : flawed)(value)),
  };
}

function echoOnly(name: string, page: (value: string, write: typeof same) => MockResponse): Case {
  return {
    check: 'reflected-xss',
    name: `repeated only ${name}`,
    needsAHint: true,
    answer: ({ value, isSafe }) => page(value, isSafe ? escaped : same),
  };
}

function content(name: string, page: typeof same, flawed: typeof same, safe: typeof same): Case {
  return { ...reflected(name, page, { flawed, safe }), check: 'content-injection' };
}

function stored(name: string, page: (texts: string[]) => string): Case {
  return {
    check: 'stored-xss',
    name,
    via: 'form',
    answer: ({ value, stored }) => `Saved, as number ${stored.push(value)}.`,
    shows: ({ stored, isSafe }) => page(stored.map(isSafe ? escaped : same)),
  };
}

const paragraph = (text: string) => `<p>You asked for ${text}.</p>`;

export const XSS_CASES: Case[] = [
  reflected('text', paragraph),
  reflected('text, from a form', paragraph, {}, 'form'),
  reflected('text, behind a one-time token', paragraph, {}, 'form with a CSRF token'),
  reflected('text, from a multipart form', paragraph, {}, 'multipart'),
  reflected('text, from JSON', paragraph, {}, 'json'),
  reflected('text, from the path', paragraph, {}, 'path'),
  reflected('text, with script tags filtered', paragraph, {
    flawed: (text) => text.replace(/<\/?script>/gi, ''),
    safe: (text) => text.replace(/[<>]/g, ''),
  }),
  reflected('text, with closed tags filtered', paragraph, { flawed: (text) => text.replace(/<[^>]*>/g, '') }),
  reflected('text, in upper case', (text) => paragraph(text.toUpperCase())),
  reflected('double-quoted attribute', (text) => `<input value="${text}">`, {
    flawed: noAngles,
    safe: (text) => text.replaceAll('"', '&quot;'),
  }),
  reflected('single-quoted attribute', (text) => `<input value='${text}'>`, {
    flawed: (text) => noAngles(text).replaceAll('"', '&quot;'),
  }),
  reflected('unquoted attribute', (text) => `<input value=${text}>`, {
    flawed: escaped,
    safe: (text) => `"${escaped(text)}"`,
  }),
  reflected('attribute name', (text) => `<div ${text}>x</div>`, {
    flawed: escaped,
    safe: (text) => text.replace(/\W/g, ''),
  }),
  reflected('link', (text) => `<a href="${text}">Back</a>`, { flawed: escaped, safe: httpOnly }),
  reflected('script source', (text) => `<script src="${text}"></script>`, {
    flawed: escaped,
    safe: encodeURIComponent,
  }),
  reflected('srcdoc', (text) => `<iframe srcdoc="${text}"></iframe>`, {
    flawed: escaped,
    safe: (text) => escaped(escaped(text)),
  }),
  reflected('event handler', (text) => `<button onclick="go('${text}')">Go</button>`, {
    flawed: escaped,
    safe: forScript,
  }),
  reflected('script string', (text) => `<script>var a = '${text}';</script>`, {
    flawed: noAngles,
    safe: forScript,
  }),
  reflected('script string, quotes escaped', (text) => `<script>var a = "${text}";</script>`, {
    flawed: (text) => noAngles(text).replaceAll('"', '\\"'),
    safe: forScript,
  }),
  reflected('script JSON', (text) => `<script>var a = ${text};</script>`, {
    flawed: JSON.stringify,
    safe: (text) => JSON.stringify(text).replaceAll('<', '\\u003c'),
  }),
  reflected('script template', (text) => `<script>var a = \`${text}\`;</script>`, {
    flawed: escaped,
    safe: forScript,
  }),
  reflected('script code', (text) => `<script>var a = ${text};</script>`, {
    flawed: escaped,
    safe: (text) => `"${forScript(text)}"`,
  }),
  reflected('comment', (text) => `<!-- ${text} -->`, { safe: (text) => text.replaceAll('-', '') }),
  reflected('textarea', (text) => `<textarea>${text}</textarea>`, {
    safe: (text) => text.replaceAll('</', '&lt;/'),
  }),
  reflected('title', (text) => `<title>${text}</title>`),
  reflected('style', (text) => `<style>p { color: ${text} }</style>`, { safe: wordOnly }),
  reflected('unquoted attribute, with apostrophes rejected', (text) => `<input value=${text}>`, {
    flawed: (text) => (text.includes("'") ? 'rejected' : text),
    safe: wordOnly,
  }),
  reflected('regular expression', (text) => `<script>var a = /^${text}/i;</script>`, {
    flawed: escaped,
    safe: forScript,
  }),
  echoOnly('in an error', (value, write) =>
    value.includes("'") ? { status: 500, body: `<p>Bad value: ${write(value)}</p>` } : '<p>Noted.</p>',
  ),
  echoOnly('in the field of an error page', (value, write) =>
    value.includes("'") ? `<textarea>${write(value)}</textarea>` : '<p>Noted.</p>',
  ),
  echoOnly('as a tag', (value, write) => `<p>Pictures: ${write(/<img[^>]*>/.exec(value)?.[0] ?? '')}</p>`),
  {
    check: 'reflected-xss',
    name: 'JSONP',
    answer: ({ value, isSafe }) => ({
      headers: { 'content-type': 'text/javascript' },
      body: `/**/${isSafe ? wordOnly(value) : value}({"total":1});`,
    }),
  },
  content('a style', (text) => `<style>p { background: url("/a/${text}") }</style>`, noAngles, forStyle),
  content('a selector', (text) => `<style>p[${text}] { color: red }</style>`, escaped, wordOnly),
  content('a style attribute', (text) => `<p style="color: ${text}">Hello</p>`, escaped, wordOnly),
  content(
    'a form action',
    (text) => `<form method="dialog" action="/${text}"></form>`,
    escaped,
    encodeURIComponent,
  ),
  content('a base URL', (text) => `<base href="${text}">`, escaped, wordOnly),
  content('a stylesheet', (text) => `<link rel="stylesheet" href="${text}">`, escaped, encodeURIComponent),
  {
    check: 'reflected-xss',
    name: 'JSON served as HTML',
    answer: ({ value, isSafe }) => ({
      headers: { 'content-type': isSafe ? 'application/json' : 'text/html' },
      body: JSON.stringify({ value }),
    }),
  },
  {
    check: 'reflected-xss',
    name: 'error page',
    answer: ({ value, isSafe }) => ({ status: 404, body: paragraph(isSafe ? escaped(value) : value) }),
  },
  stored('a guest book', (texts) => texts.map(paragraph).join('')),
  stored('a profile that is overwritten', (texts) => `<input value="${texts.at(-1) ?? ''}">`),
];
