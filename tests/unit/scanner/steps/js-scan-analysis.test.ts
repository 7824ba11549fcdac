// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the strings are scripts
import { describe, expect, test } from 'vitest';
import { analyse, type ScriptAnalysis } from '../../../../src/core/scanner/steps/js-scan/analyse.js';
import { HOLE } from '../../../../src/core/scanner/steps/js-scan/syntax/fold.js';
import { noise, webToken } from '../../../labs/fake-credentials.js';

const analysed = (code: string): Promise<ScriptAnalysis> => analyse(code, true, new AbortController().signal);

async function endpointsIn(code: string): Promise<string[]> {
  return (await analysed(code)).endpoints.map(({ method, url, payload }) =>
    [
      method,
      url.replace(HOLE, '{$1}'),
      ...(payload ? [payload.type, JSON.stringify(payload.fields)] : []),
    ].join(' '),
  );
}

describe('endpoints', () => {
  test.each([
    ['const A = "/api", V = A + "/v" + 2; fetch(`${V}/users/${user.id}`)', ['GET /api/v2/users/{id}']],
    ['var c = { api: { root: "/r" } }; fetch(c.api.root.concat("/a"))', ['GET /r/a']],
    [
      'function f() { var e = "/one"; fetch(e) } function g() { var e = "/two"; fetch(e) }',
      ['GET /one', 'GET /two'],
    ],
    ['const get = (p) => fetch("/api/" + p); get("a"); get("b")', ['GET /api/a', 'GET /api/b']],
    ['let u = "/s"; u += "?q=" + term; fetch(location.origin + u)', ['GET /s?q={term}']],
    [
      'fetch("/n", { method: "post", body: JSON.stringify({ title, n: 2, tags: [t] }) })',
      ['POST /n json {"title":"test","n":2,"tags":["test"]}'],
    ],
    [
      'const f = new FormData(); f.append("bio", x); fetch("/p", { method: "POST", body: f })',
      ['POST /p multipart {"bio":"test"}'],
    ],
    [
      'const t = n.create({ baseURL: "/v1/" }); t.get("items", { params: { page } }); t.put("/i", { a: "b" })',
      ['GET /v1/items json {"page":"1"}', 'PUT /v1/i json {"a":"b"}'],
    ],
    ['axios({ url: "/c", method: "patch", data: { a } })', ['PATCH /c json {"a":"test"}']],
    [
      'var x = new XMLHttpRequest(); x.open("POST", "/x"); x.send("a=" + a + "&b=2")',
      ['POST /x form {"a":"test","b":"2"}'],
    ],
    [
      '$.ajax({ url: "save.php", type: "POST", data: { name: n } }); $.getJSON("list")',
      ['POST save.php form {"name":"test"}', 'GET list'],
    ],
    [
      'r = [{ path: "/admin", component: A, children: [{ path: "users/:id", component: U }] }]',
      ['GET /admin', 'GET /admin/users/{id}'],
    ],
    [
      '$.post("/in", { user: "ops", password: "hunter" + 22 })',
      ['POST /in form {"user":"ops","password":"test"}'],
    ],
    ['cache.get("key"); window.open("/help", "_blank"); icon = { path: "M0/1", fill: 1 }', []],
    ['fetch("/thing", { method: chosen })', []],
  ])('%s', async (code, expected) => {
    expect(await endpointsIn(code)).toEqual(expected);
  });
});

describe('a flow is reported, and its safe look-alike is not', () => {
  const Q = 'var q = new URLSearchParams(location.search).get("q");';
  test.each([
    [
      'location.search → innerHTML',
      `${Q} el.innerHTML = "<b>" + q`,
      `${Q} el.textContent = q; el.innerHTML = "<b>"`,
    ],
    [
      'location.search → innerHTML',
      `${Q} el.innerHTML = q.trim()`,
      `${Q} el.innerHTML = DOMPurify.sanitize(q)`,
    ],
    [
      'location.search → innerHTML',
      `${Q} if (a) q = esc(q); el.innerHTML = q`,
      `${Q} q = esc(q); el.innerHTML = q`,
    ],
    [
      'location.search → innerHTML',
      `${Q} function f() { el.innerHTML = q }`,
      `${Q} function f(q) { el.innerHTML = q } f("a")`,
    ],
    [
      'location.search → innerHTML',
      `${Q} const tidy = (s) => s.replace(/_/g, " "); el.innerHTML = tidy(q)`,
      `${Q} const tidy = (s) => s.replace(/</g, "&lt;"); el.innerHTML = tidy(q)`,
    ],
    [
      'location.search → innerHTML',
      `${Q} const b = (s) => "<b>" + s; el.innerHTML = b(q)`,
      `${Q} const b = (s) => "<b>" + s; log(b(q)); el.innerHTML = b("a")`,
    ],
    [
      'location.search → outerHTML',
      `${Q} if (q.includes("a")) el.outerHTML = q`,
      `${Q} if (["a", "b"].includes(q)) el.outerHTML = q`,
    ],
    [
      'location.search → eval',
      `${Q} if (/\\d/.test(q)) eval(q)`,
      `${Q} if (/^\\d+$/.test(q)) eval(q); setTimeout(() => log(q))`,
    ],
    ['location.search → append()', `${Q} $("p").first().append(q)`, `${Q} document.body.append(q)`],
    ['location.search → location.href', `${Q} location.href = q`, `${Q} location.href = "/find?q=" + q`],
    [
      'location.search → location.assign',
      `${Q} location.assign(q || "/")`,
      `${Q} const u = new URL(q, location); if (u.origin === location.origin) location.assign(u)`,
    ],
    [
      'location.hash → location',
      'window.location = location.hash.slice(1)',
      'window.location = location.href.replace("http:", "https:")',
    ],
    [
      'location.hash → document.write',
      '(function (w, d) { const { hash } = w.location; d.write(unescape(hash)) })(window, document)',
      '(function (location) { document.write(unescape(location.hash)) })(route)',
    ],
    [
      'location.search → html()',
      'var p = {}; location.search.slice(1).split("&").forEach((s) => { p[s.split("=")[0]] = decodeURIComponent(s.split("=")[1]) }); $(a).html(p.name)',
      'var names = { a: "A" }; $(a).html(names[location.search.slice(1)] + location.search.length)',
    ],
    [
      'location.hash → jQuery()',
      '$(decodeURIComponent(location.hash.substring(1)))',
      '$("#" + decodeURIComponent(location.hash.substring(1))); $(location).attr("href")',
    ],
    [
      'location.search → script.src',
      `${Q} const s = document.createElement("script"); s.src = q`,
      `${Q} const s = document.createElement("img"); s.src = q`,
    ],
    [
      'message data → innerHTML',
      'addEventListener("message", (e) => { el.innerHTML = e.data.html })',
      'addEventListener("message", (e) => { if (e.origin === O) el.innerHTML = e.data.html }); ws.addEventListener("message", (e) => { el.innerHTML = e.data })',
    ],
    [
      'location.href → innerHTML',
      'el.innerHTML = "<p>" + location.href.split("?")[1]',
      'var u = location.href; el.innerHTML = "<a href=" + u.split("?")[0] + u.substr(0, u.indexOf("?"))',
    ],
    ['window.name → Function', 'new Function(window.name)', 'new Function(user.name)'],
  ])('%s: %s', async (expected, flawed, safe) => {
    expect((await analysed(flawed)).flows.map(({ source, sink }) => `${source} → ${sink}`)).toEqual([
      expected,
    ]);
    expect(await analysed(safe)).toMatchObject({ flows: [], gap: undefined });
  });
});

describe('credentials', () => {
  const pem = (body: string): string =>
    `-----BEGIN ${'PRIVATE'} KEY-----\\n${body}\\n-----END PRIVATE KEY-----`;
  const basic = (login: string): string => `Basic ${Buffer.from(login).toString('base64')}`;
  const keyId = noise(16, 'ABCDEFGHIJKLMNOPQRSTUVWXYZ234567');

  test.each([
    ['GitHub token', `"${'gh'}p_${noise(36)}"`, `"${'gh'}p_${'x'.repeat(36)}"`],
    [
      'Stripe secret key',
      `"${'sk'}_live_${noise(24)}"`,
      `["${'pk'}_live_${noise(24)}", "${'AI'}za${noise(35)}"]`,
    ],
    [
      'AWS access key id',
      `"${'AK'}IA${keyId}"`,
      `["${'AK'}IA${keyId.slice(7)}EXAMPLE", "?X-Amz-Credential=${'AK'}IA${keyId}"]`,
    ],
    ['AWS secret access key', `{ secretAccessKey: "${noise(40)}" }`, `{ commit: "${noise(40)}" }`],
    [
      'OAuth client secret',
      `{ client_secret: "${noise(32)}" }`,
      `{ client_secret: "YOUR_CLIENT_SECRET_GOES_HERE_1" }`,
    ],
    ['Private key', `"${pem(noise(128))}"`, `"${pem('" + body + "')}"`],
    ['Service role token', `"${webToken({ role: 'service_role' })}"`, `"${webToken({ role: 'anon' })}"`],
    [
      'Basic authentication login',
      `"${basic(`ops:${noise(24)}`)}"`,
      `["${basic('user:password')}", "Basic settings"]`,
    ],
    [
      'Password in a connection URL',
      `"postgres://app:${noise(24)}@db.lab.test"`,
      '"postgres://app:password@db.lab.test"',
    ],
  ])('%s', async (name, real, harmless) => {
    const analysis = await analysed(`x = ${real}`);
    expect(analysis.credentials.map((credential) => credential.name)).toEqual([name]);
    expect(analysis.gap).toBeUndefined();
    const secretEnd = real
      .match(/[A-Za-z\d]{16,}/g)!
      .at(-1)!
      .slice(-10);
    expect(JSON.stringify(analysis)).not.toContain(secretEnd);
    expect((await analysed(`x = ${harmless}`)).credentials).toEqual([]);
  });

  test('a login in a documentation comment is of low severity', async () => {
    const use = `auth = '${basic('mason:trowel')}'`;
    const { credentials } = await analysed(`/**\n *   ${use}\n */\n${use}`);
    expect(credentials.map(({ severity }) => severity)).toEqual(['low', 'high']);
  });
});

describe('libraries', () => {
  test.each([
    ['/*! jQuery v3.4.1 | (c) Someone */', ['jquery@3.4.1']],
    ['/*!\n * Bootstrap v4.3.1 (https://a.test/)\n */', ['bootstrap@4.3.1']],
    ['//! moment.js\n//! version : 2.18.1\n', ['moment@2.18.1']],
    ['/*! tiny-slider v2.9.0 | MIT */', ['tiny-slider@2.9.0']],
    [
      '/*!\n * My plugin\n * Requires jQuery v1.7.2\n * jQuery 1.8.0 or later\n */ // jQuery 1.9.1 broke this',
      [],
    ],
    ['var v = "1.12.4"; j.fn = { jquery: v, constructor: j, toArray() {} }', ['jquery@1.12.4']],
    [
      't.widget("ui.menu", { version: "1.13.2" }); t.widget("ui.own", { version: "2.0.0" })',
      ['jquery-ui@1.13.2'],
    ],
    ['manifest = { dependencies: { jquery: "1.12.4" } }; app.version = "1.0.0"', []],
  ])('%s', async (code, expected) => {
    expect((await analysed(code)).libraries.map(({ name, version }) => `${name}@${version}`)).toEqual(
      expected,
    );
  });
});

describe('what does not parse whole', () => {
  const working =
    'function show() { el.innerHTML = `<p>${unescape(location.hash)}</p>`; } fetch("/a" + "/b");';

  test.each([
    ['a syntax error', `var = ; ${working}`],
    ['nested too deeply', `x = ${'['.repeat(200_000)}${']'.repeat(200_000)}; ${working}`],
    ['too large', `${'a;'.repeat(400_000)}${working}`],
    ['too large', `x = \`${'a'.repeat(10_000_000)}\`; ${working}`],
    ['too large', `${'a=1;'.repeat(2_500_000)}${working}`],
  ])('is searched piece by piece: %s', async (reason, code) => {
    const { gap, flows, endpoints, text } = await analysed(code);
    expect(gap).toContain(reason);
    expect(flows.map(({ from }) => text.slice(from.start, from.end))).toEqual(['location.hash']);
    expect(endpoints.map(({ url }) => url)).toEqual(['/a/b']);
  });

  test('JSON that is served as a script is no gap', async () => {
    expect((await analysed('{\n"rows": 3,\n"size": "16 kB"}')).gap).toBeUndefined();
  });

  test('a script that spells endless endpoints gives a bounded number, and says so', async () => {
    const { endpoints, gap } = await analysed(`var u = c ? "/a" : "/b"; ${'fetch(u + u + u);'.repeat(1000)}`);
    expect(endpoints).toHaveLength(2000);
    expect(gap).toContain('endpoints');
  });

  test('values that double at every step, or stand for each other, come to an end', async () => {
    const doubling = Array.from({ length: 60 }, (_, n) => `var a${n + 1} = a${n} + a${n};`).join('');
    const code = `var a0 = "/x"; ${doubling} fetch(a60); function f() { b = c; } function g() { c = b; eval(c) } ${working}`;
    expect((await analysed(code)).flows).toHaveLength(1);
  });
});
