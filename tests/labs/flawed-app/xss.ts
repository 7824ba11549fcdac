import { type Case, escaped } from './case.js';

const same = (text: string) => text;
const forScript = (text: string) =>
  text.replace(/[^\w ]/g, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);
const noAngles = (text: string) => text.replaceAll('<', '&lt;').replaceAll('>', '&gt;');
const httpOnly = (text: string) => (/^(?!\s*javascript:|\/\/)/i.test(text) ? escaped(text) : '#');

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
    safe: httpOnly,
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
  reflected('style', (text) => `<style>p { color: ${text} }</style>`),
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
