import { describe, expect, test } from 'vitest';
import { applicable } from '../../../../src/core/scanner/engine/check.js';
import { PAGE_CHECKS } from '../../../../src/core/scanner/steps/web-crawl/checks/registry.js';
import { Page } from '../../../../src/core/scanner/web/pages/page.js';
import { Redactor } from '../../../../src/core/shared/redaction/redact.js';
import { HARDENED } from '../../../labs/servers.js';

interface Sample {
  url?: string;
  status?: number;
  headers?: Record<string, string | undefined>;
  body?: string;
}

/** The checks that a sample trips. Apart from what it changes, it is a hardened page. */
function tripped({
  url = 'https://a.test/files/',
  status = 200,
  headers,
  body = '<p>Hello</p>',
}: Sample): string[] {
  const head = {
    url: new URL(url),
    status,
    headers: { 'content-type': 'text/html', ...HARDENED, ...headers },
  };
  const context = { foundOn: null, isStart: false, listingRoot: null };
  const page = new Page(
    {
      ...head,
      body: Buffer.from(body),
      request: { url: head.url },
      elapsedMs: 0,
      cut: null,
      userHeaders: [],
    },
    context,
    new Redactor(),
  );
  return applicable(PAGE_CHECKS, page)
    .filter((check) => check.judge(page).length > 0)
    .map(({ id }) => id);
}

const cookie = (line: string): Sample => ({ headers: { 'set-cookie': line } });
const failing = (body: string, type = 'text/html'): Sample => ({
  status: 500,
  body,
  headers: { 'content-type': type },
});
const PYTHON = 'Traceback (most recent call last):\n  File "/srv/app.py", line 12, in view';
const PASSWORD = '<input type="PASSWORD" name="p">';

const CASES: Record<string, { flawed: Sample[]; safe: Sample[] }> = {
  'missing-content-security-policy': {
    flawed: [{ headers: { 'content-security-policy': undefined, 'x-frame-options': 'DENY' } }],
    safe: [
      {
        headers: { 'content-security-policy': undefined, 'x-frame-options': 'DENY' },
        body: '<meta http-equiv="Content-Security-Policy" content="default-src \'self\'">',
      },
      { headers: { 'content-security-policy': undefined, 'content-type': 'text/css' } },
    ],
  },
  'missing-strict-transport-security': {
    flawed: [
      { headers: { 'strict-transport-security': undefined } },
      { headers: { 'strict-transport-security': 'max-age=0' } },
    ],
    safe: [{ url: 'http://a.test/', headers: { 'strict-transport-security': undefined } }],
  },
  'missing-x-frame-options': {
    flawed: [
      { headers: { 'content-security-policy': 'frame-ancestors *' } },
      { headers: { 'content-security-policy': "default-src 'self'", 'x-frame-options': 'ALLOW-FROM x' } },
    ],
    safe: [{ headers: { 'content-security-policy': "default-src 'self'", 'x-frame-options': 'sameorigin' } }],
  },
  'missing-x-content-type-options': {
    flawed: [{ headers: { 'x-content-type-options': undefined } }],
    safe: [
      { headers: { 'x-content-type-options': 'NoSniff' } },
      { status: 404, headers: { 'x-content-type-options': undefined } },
    ],
  },
  'missing-referrer-policy': {
    flawed: [{ headers: { 'referrer-policy': undefined } }],
    safe: [{ headers: { 'referrer-policy': undefined }, body: '<meta name="referrer" content="origin">' }],
  },
  'cookie-without-secure': {
    flawed: [cookie('id=Secure; HttpOnly; SameSite=Lax')],
    safe: [
      cookie('id=1;secure;httponly;samesite=strict'),
      cookie('id=gone; Max-Age=0'),
      cookie('id=x; Expires=Thu, 01 Jan 1970 00:00:00 GMT'),
    ],
  },
  'cookie-without-httponly': {
    flawed: [cookie('id=1; Secure; SameSite=Lax')],
    safe: [cookie('XSRF-TOKEN=1; Secure; SameSite=Lax')],
  },
  'cookie-without-samesite': {
    flawed: [cookie('id=1; Secure; HttpOnly')],
    safe: [cookie('id=1; Secure; HttpOnly; SameSite=None')],
  },
  'mixed-active-content': {
    flawed: [
      {
        body: '<!-- <script src="http://b.test/a.js"></script> --><script src="http://b.test/a.js"></script>',
      },
      { body: '<link rel=stylesheet href=http://b.test/a>' },
    ],
    safe: [
      {
        body: '<a href="http://b.test/">x</a><link rel="canonical" href="http://a.test/"><!-- <script src="http://b.test/a"></script> -->',
      },
      { body: '<script src="//b.test/a.js"></script><svg xmlns="http://b.test/svg"></svg>' },
    ],
  },
  'mixed-passive-content': {
    flawed: [{ body: '<img src="http://b.test/a.png">' }],
    safe: [
      { body: '<style>@namespace svg url(http://b.test/svg); /* url(http://b.test/a.png) */</style>' },
      {
        body: '<meta http-equiv="content-security-policy" content="upgrade-insecure-requests"><img src="http://b.test/a.png">',
      },
    ],
  },
  'password-over-http': {
    flawed: [
      { url: 'http://a.test/', body: `<form action="https://a.test/">${PASSWORD}</form>` },
      { url: 'http://a.test/', body: PASSWORD },
      { url: 'http://a.test/', body: `<form><input type="password" hidden>${PASSWORD}</form>` },
      { url: 'http://a.test/', body: '<input type="password" hidden autocomplete="current-password">' },
    ],
    safe: [
      { body: `<form>${PASSWORD}</form>` },
      { url: 'http://a.test/', body: '<form><input type="password" name="a" tabindex="-1"></form>' },
      { url: 'http://a.test/', body: '<form><input type="password" style="display: none"></form>' },
      { url: 'http://a.test/', body: `<!-- <form>${PASSWORD}</form> --><input name="password">` },
    ],
  },
  'directory-listing': {
    flawed: [
      { body: '<title>Index of /files</title>' },
      { body: '<title>Directory listing for /files/</title>' },
      { body: '<title>a.test - /files/</title>[To Parent Directory]' },
      { body: '<pre>\n<a href="a">a</a>\n</pre>' },
    ],
    safe: [
      { body: '<title>Index of /etc, and why to hide it</title>' },
      { body: '<title>Index of articles</title>' },
      { body: '<p>Index of /files/</p>' },
    ],
  },
  'stack-trace': {
    flawed: [
      failing(`<pre>${PYTHON.replaceAll('"', '&quot;')}</pre>`),
      failing('java.lang.NullPointerException: x\n\tat com.shop.Cart.total(Cart.java:41)', 'text/plain'),
      failing('<pre>TypeError: x<br> &nbsp; &nbsp;at handle (/srv/app.js:10:5)</pre>'),
      failing(JSON.stringify({ stack: 'Error: x\n    at /srv/app.js:10:5' }), 'application/json'),
      failing('at Shop.Cart.Total(Int32 id) in C:\\src\\Cart.cs:line 41'),
      failing("app/cart.rb:41:in `total'\napp/shop.rb:9:in `show'", 'text/plain'),
      failing('goroutine 7 [running]:\nmain.total()\n\t/srv/cart.go:41 +0x1d', 'text/plain'),
      { headers: { 'content-type': 'text/plain' }, body: PYTHON },
      { headers: { 'content-type': 'application/json' }, body: JSON.stringify({ ok: false, trace: PYTHON }) },
      { body: `<h1>Error</h1><pre>${PYTHON}</pre>` },
      { body: '<b>Warning</b>:  Undefined variable $x in <b>/var/www/cart.php</b> on line <b>41</b>' },
    ],
    safe: [
      { body: `<article><pre><code>${PYTHON}</code></pre></article>` },
      { body: `<article><pre>\n<code>${PYTHON}</code>\n</pre></article>` },
      { body: `<h1>Widget</h1><h2>Fehler</h2><pre>${PYTHON}</pre>` },
      { body: `<form><textarea>${PYTHON}</textarea></form>` },
      { url: 'https://a.test/raw/README.md', headers: { 'content-type': 'text/plain' }, body: PYTHON },
      {
        headers: { 'content-type': 'text/plain' },
        body: `Wenn die Datei fehlt, sieht man beim Start dies:\n\n${PYTHON}\n\nDann legt man sie an und startet neu.`,
      },
      {
        headers: { 'content-type': 'application/json' },
        body: JSON.stringify([{ body: `Seen today:\n\`\`\`\n${PYTHON}\n\`\`\`` }]),
      },
      failing('An Exception occurred at 10:41. See the stack trace in the log.'),
    ],
  },
  'version-disclosure': {
    flawed: [
      { headers: { server: 'nginx/1.22.1' } },
      { headers: { 'x-powered-by': 'PHP/8.2.7' } },
      { body: '<meta name="generator" content="WordPress 6.4">' },
      { status: 404, body: '<hr><center>nginx/1.22.1</center>' },
    ],
    safe: [{ headers: { server: 'AmazonS3', 'x-powered-by': 'Express' } }],
  },
};

describe.for(PAGE_CHECKS.map(({ id }) => id))('%s', (id) => {
  test('is found, and alone', () => {
    expect(CASES[id]!.flawed.map(tripped)).toEqual(CASES[id]!.flawed.map(() => [id]));
  });

  test('is not found in what only looks like it', () => {
    expect(CASES[id]!.safe.flatMap(tripped)).toEqual([]);
  });
});
