import { createHash } from 'node:crypto';
import { TOTP } from 'otpauth';
import { beforeAll, describe, expect, test, vi } from 'vitest';
import { type InputOf, scan } from '../../../../src/index.js';
import { links, redirect, site } from '../../../labs/servers.js';
import { ANN, appBehindProvider, tokenApp, withBody } from '../../../labs/sign-ins.js';
import { lacks, programPath } from '../../../support/programs.js';
import { checksIn } from '../../../support/reports.js';
import { installation } from '../../../support/server.js';

const totp = new TOTP({ secret: 'JBSWY3DPEHPK3PXP', period: 3 });
const PNG = /^iVBORw0KGgo/;

/** In Georgian, behind a menu, without a form element, and beside a search box and a trap for robots. */
const IN_A_MENU = `
  show('<input type=search><button id=a>გამოწერა</button><button id=b>☰</button>');
  const subscribe = () => fetch('/api/subscribe', { method: 'POST' });
  $('#a').onclick = () => { subscribe(); self.later = subscribe };
  $('#b').onclick = () => {
    show('<button id=c>შესვლა</button>');
    $('#c').onclick = () => {
      show('<input id=d><input id=trap style="position:absolute;left:-999px"><input id=e type=password><div role=button id=f>წინ</div><p role=alert></p>');
      $('#f').onclick = async () => {
        const error = await enter({ user: $('#d').value + $('#trap').value, password: $('#e').value });
        self.later?.();
        if (error) $('p').textContent = 'არასწორი პაროლი';
      };
    };
  };`;

/** Once its logo has loaded: the name, the password and a code in six boxes, which sends itself. */
const IN_THREE_STEPS = `
  const fields = {};
  const ask = (name, type, next) => {
    show('<h1>ログイン</h1><form><input type=' + type + '><button>次へ</button></form>');
    $('form').onsubmit = (event) => { event.preventDefault(); fields[name] = $('input').value; next() };
  };
  const askCode = () => {
    show('<input maxlength=1>'.repeat(6));
    const boxes = [...document.querySelectorAll('input')];
    boxes[5].oninput = async () => { if (await enter({ ...fields, code: boxes.map((box) => box.value).join('') })) askCode() };
  };
  const logo = Object.assign(new Image(), { src: '/logo.png' });
  logo.onload = () => ask('user', 'text', () => ask('password', 'password', async () => { if (await enter(fields) === 'code') askCode() }));`;

const PLAINLY = `
  show('<form><input name=u><input name=p type=password><button>Go</button></form>');
  $('form').onsubmit = (event) => { event.preventDefault(); enter({ user: event.target.u.value, password: event.target.p.value }) };`;

describe.skipIf(lacks('chromium'))('signing in with the browser', () => {
  let tryOut: (order: InputOf<'testSignIn'>) => Promise<any>;

  beforeAll(async () => {
    vi.stubEnv('PARAPET_CHROMIUM', programPath('chromium')!);
    const { folder } = await installation();
    tryOut = async (order) => (await folder.call('testSignIn', order)).identities[0];
  });

  test.concurrent('a token is learnt, used outside the browser, renewed and redacted', async () => {
    const app = await tokenApp(PLAINLY, { uses: 14, area: 'sessionStorage' });
    const report = await scan(app.origin, { steps: ['xss_scan'], skip_checks: ['dom-xss'], login: ANN });

    expect([checksIn(report), report.scan.status]).toEqual([['reflected-xss'], 'completed']);
    expect(app.tokens.size).toBeGreaterThan(1);
    expect(report.findings[0]!.evidence.exchanges[0]!.request).toMatch(/authorization: \[redacted\]/i);
    for (const secret of [ANN.password, ...app.tokens.keys()])
      expect(JSON.stringify(report)).not.toContain(secret);
    expect(app.requests.filter(({ method }) => method === 'PUT')).toEqual([]);
  });

  test.concurrent('a form is found without a known word, and a refusal is shown after one try', async () => {
    const app = await tokenApp(IN_A_MENU);
    expect(await tryOut({ target: app.origin, login: { ...ANN, password: 'wrong-horse' } })).toMatchObject({
      step: 'password',
      message: expect.stringContaining('answered 401 ("არასწორი პაროლი")'),
      screenshot: expect.stringMatching(PNG),
    });
    expect(app.seen.attempts).toEqual([{ user: ANN.user, password: 'wrong-horse' }]);
    expect(app.paths()).not.toContain('/api/subscribe');
  });

  test.concurrent('name, password and code on a page each; a code that was used is followed by the next', async () => {
    const codes: string[] = [];
    const app = await tokenApp(IN_THREE_STEPS, {
      accepts: ({ code }) =>
        code ? codes.push(code) > 1 && totp.validate({ token: code, window: 10 }) !== null : 'code',
    });
    const [withCode, without] = await Promise.all(
      [{ ...ANN, totp: totp.toString() }, ANN].map((login) => tryOut({ target: app.origin, login })),
    );
    expect(withCode).toMatchObject({ status: 'signed_in' });
    expect(new Set(codes).size).toBe(2);
    expect(without).toMatchObject({ step: 'code', message: expect.stringContaining('PARAPET_LOGIN_TOTP') });
  });

  test.concurrent('a form whose script changes the password is sent once, as the script has it', async () => {
    const sent: string[] = [];
    const lab = await site({
      '/': (_, { headers }) => (headers.cookie ? links('/inside') : redirect('/in')),
      '/in': withBody((body) => {
        if (body) sent.push(body);
        return body.includes(btoa(ANN.password))
          ? redirect('/', { 'set-cookie': `id=${createHash('md5').update(body).digest('hex')}` })
          : '<form method=post onsubmit="p.value = btoa(p.value)"><input name=p type=password></form>';
      }),
    });
    expect(await tryOut({ target: lab.origin, login: { password: ANN.password } })).toMatchObject({
      status: 'signed_in',
    });
    expect(sent).toHaveLength(1);
  });

  test.concurrent('an identity provider is used for the sign-in, and never scanned', async () => {
    const { app, provider, passwords } = await appBehindProvider();
    const report = await scan(app.origin, {
      steps: ['web_crawl'],
      login: ANN,
      headers: ['X-Staging: for-the-app-alone'],
    });

    expect([report.scan.status, report.scan.reason, passwords]).toEqual(['completed', null, [ANN.password]]);
    expect(report.urls).toContainEqual(expect.objectContaining({ url: `${app.origin}/wages`, status: 200 }));
    expect(provider.paths().filter((path) => !/^\/(auth|interaction|token)\b/.test(path))).toEqual([]);
    expect(provider.requests.filter(({ headers }) => headers['x-staging'])).toEqual([]);
  });

  test.concurrent('a site that is no provider gets no password, and an excluded provider no request', async () => {
    const other = await site({ '*': '<form method=post><input name=u><input type=password name=p></form>' });
    const lab = await site({ '/': `<a href="${other.origin}/login">Log in</a>` });
    const { app, provider } = await appBehindProvider();
    const results = await Promise.all([
      tryOut({ target: lab.origin, login: ANN }),
      tryOut({ target: app.origin, login: ANN, exclude: [provider.origin] }),
    ]);
    expect(results.map(({ message }) => message)).toEqual([
      expect.stringContaining('no sign of an identity provider'),
      expect.stringContaining('Excluded'),
    ]);
    expect([other.connections, provider.connections]).toEqual([0, 0]);
  });

  test.concurrent('a saved session in local storage is taken up, and one that has run out is told', async () => {
    const app = await tokenApp(PLAINLY);
    app.tokens.set('0123456789abcdef0123', Infinity);
    const saved = (token: string) => {
      const origins = [
        { origin: app.origin, localStorage: [{ name: 'auth', value: JSON.stringify({ token }) }] },
      ];
      return {
        target: app.origin,
        storage_state: { name: 'state.json', content: JSON.stringify({ cookies: [], origins }) },
      };
    };
    expect(
      await Promise.all([tryOut(saved('0123456789abcdef0123')), tryOut(saved('fedcba9876543210fedc'))]),
    ).toMatchObject([
      { status: 'signed_in', message: expect.stringContaining('authorization header') },
      {
        step: 'session',
        message: expect.stringContaining('run out'),
        screenshot: expect.stringMatching(PNG),
      },
    ]);
  });
});
