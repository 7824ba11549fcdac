import { createHash, randomUUID } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { TOTP } from 'otpauth';
import { describe, expect, test } from 'vitest';
import { scan } from '../../../../src/index.js';
import { file, nginx } from '../../../labs/daemons.js';
import { freePort } from '../../../labs/ports.js';
import { links, redirect, site, wordPaths } from '../../../labs/servers.js';
import { ANN, appBehindProvider, json, withBody } from '../../../labs/sign-ins.js';
import { Cli } from '../../../support/cli.js';
import { lacks, programPath } from '../../../support/programs.js';

const steps = ['web_crawl'];
const totp = new TOTP({ secret: 'JBSWY3DPEHPK3PXP' });
const opened = ({ urls }: { urls: { url: string; status: number | null }[] }) =>
  urls.filter(({ status }) => status === 200).map(({ url }) => new URL(url).pathname);

const JOIN =
  '<form method=post action=/door><input name=u value=new><input name=n type=password autocomplete=new-password></form>';

/** Its start page has a form for new members and a link to the sign-in, after which `ann` is asked for a code. */
async function club() {
  const [sessions, attempts] = [new Map<string, string>([['id=saved-by-playwright', 'cat']]), [] as string[]];
  const enter = (user: string, next: string) => {
    const cookie = `id=${randomUUID()}`;
    sessions.set(cookie, user);
    return redirect(next, { 'set-cookie': cookie });
  };
  const lab = await site({
    '/door': withBody((body) => {
      const { u = '', p } = Object.fromEntries(new URLSearchParams(body));
      if (p) attempts.push(u);
      if (p === ANN.password) return u === 'ann' ? enter('', '/second') : enter(u, '/');
      return `<form method=post><input name=u><input name=p type=password></form>${p ? `<p>${p} is wrong` : ''}`;
    }),
    '/second': withBody((body) =>
      totp.validate({ token: body.slice(2) }) !== null
        ? enter('ann', '/')
        : '<form method=post><input name=c autocomplete=one-time-code></form>',
    ),
    '*'({ pathname }, { headers: { cookie = '' } }) {
      const user = sessions.get(cookie);
      if (pathname === '/') return user ? links(`/of-${user}`) : `${JOIN}<a href="/door">Sign in</a>`;
      return pathname === `/of-${user}` ? 'Yours' : { status: 404 };
    },
  });
  return { ...lab, attempts };
}

describe('a plain form', () => {
  test('is found from the target, and followed by its one-time code', async () => {
    const [lab, cli] = [await club(), new Cli()];
    const args = [lab.origin, '--steps', 'web_crawl', '--login-user', 'ann'];
    const env = { PARAPET_LOGIN_PASSWORD: ANN.password };
    const report = await cli.scan(args, { env: { ...env, PARAPET_LOGIN_TOTP: 'jbsw y3dp ehpk 3pxp' } });
    expect([opened(report), report.scope.identities]).toEqual([['/', '/of-ann'], ['user ann']]);

    const { scan: failed } = await cli.scan(args, { env });
    expect(failed).toMatchObject({
      reason_code: 'sign-in-failed',
      reason: expect.stringContaining('at the one-time code'),
    });
    const resumed = await cli.json(['scans', 'resume', failed.id, '--login-user', 'bob'], { env });
    expect([resumed.scan.status, resumed.scan.reason_code]).toEqual(['completed', undefined]);
  });

  test.skipIf(lacks('chromium'))(
    'that is refused is shown in a screenshot, without a second try',
    async () => {
      const lab = await club();
      const { exitCode, stderr } = await new Cli().run(
        ['scan', lab.origin, '--login-url', '/door', '--login-user', 'bob'],
        {
          env: { PARAPET_LOGIN_PASSWORD: 'wrong-horse', PARAPET_CHROMIUM: programPath('chromium')! },
        },
      );
      expect([exitCode, lab.attempts]).toEqual([4, ['bob']]);
      expect(readFileSync(/screenshot .* is in (\S+)/.exec(stderr)![1]!, 'latin1')).toMatch(/^\x89PNG/);
    },
  );
});

describe('a sign-in that ends on a page with the name in its address', () => {
  const FORM = '<form method=post action=/><input name=u><input name=p type=password></form>';

  /** Its start page shows the form to everyone. With `isSession`, any other name in the address is a failed sign-in. */
  async function scanned(isSession: boolean) {
    const [cookie, failures] = [`id=${randomUUID()}`, [] as string[]];
    const lab = await site({
      '/': withBody((body) =>
        body === `u=ann&p=${ANN.password}`
          ? redirect('/desk?who=ann', { 'set-cookie': `${cookie}; HttpOnly` })
          : FORM,
      ),
      '/desk'({ searchParams }, { headers }) {
        const who = searchParams.get('who');
        if (headers.cookie !== cookie || (isSession && who !== 'ann')) {
          if (who !== null) failures.push(who);
          return { status: 403, body: FORM };
        }
        const shown = `<h1>Desk of ${who}</h1><p>${searchParams.get('q') ?? ''}</p>`;
        return shown + links('/desk?who=ann&q=a&sort=b');
      },
    });
    const args = [lab.origin, '--steps', 'xss_scan,vuln_scan,web_security_advanced', '--login-user', 'ann'];
    const report = await new Cli().scan(args, { env: { PARAPET_LOGIN_PASSWORD: ANN.password } });
    const flawed = report.findings.filter(({ check }) => check === 'reflected-xss');
    return { report, failures, flawed: flawed.map(({ parameter }) => parameter).sort() };
  }

  test('is crawled from there, though no link leads to it', async () => {
    const { report, flawed } = await scanned(false);
    expect([report.scan.status, flawed]).toEqual(['completed', ['q', 'who']]);
  });

  test('does not fail sign-ins until the user is locked out', async () => {
    const { report, failures, flawed } = await scanned(true);
    expect([report.scan.status, flawed]).toEqual(['completed', ['q']]);
    expect(failures.filter((who) => who !== 'ann')).toHaveLength(1);
    expect(failures.length).toBeLessThan(10);
    expect(report.coverage).toContainEqual(
      expect.objectContaining({
        place: expect.stringMatching(/\(who\)$/),
        status: 'skipped',
        reason: expect.stringContaining('failed sign-in'),
      }),
    );
  });
});

test('a request that ends the session is listed as not tested, and the rest is scanned', async () => {
  const sessions = new Map<string, string | undefined>();
  const form = '<form method=post action=/door><input name=u><input name=p type=password></form>';
  const pages = wordPaths(20);
  let signIns = 0;
  const lab = await site({
    '/door': withBody((body, { headers }) => {
      if (body !== `u=ann&p=${ANN.password}`) return form;
      const cookie = `id=${randomUUID()}`;
      sessions.set(cookie, headers['user-agent']);
      signIns++;
      return redirect('/', { 'set-cookie': `${cookie}; HttpOnly` });
    }),
    '*'({ pathname, searchParams }, { headers }) {
      const [cookie = ''] = /id=[\w-]+/.exec(headers.cookie ?? '') ?? [];
      if (pathname === '/staff' || sessions.get(cookie) !== headers['user-agent']) sessions.delete(cookie);
      if (!sessions.has(cookie)) return redirect('/door');
      if (pathname === '/') return `<h1>Desk</h1>${links('/staff', '/find?q=a', ...pages)}`;
      return pathname === '/find' || pages.includes(pathname)
        ? `<p>${searchParams.get('q')}</p>`
        : { status: 404 };
    },
  });
  const scanned = (path: string) =>
    new Cli().scan(
      [lab.origin + path, '--steps', 'xss_scan', '--login-user', 'ann', '--login-url', '/door'],
      {
        env: { PARAPET_LOGIN_PASSWORD: ANN.password },
      },
    );
  const report = await scanned('/');

  expect(report.scan.status).toBe('completed');
  expect(report.findings).toContainEqual(expect.objectContaining({ check: 'reflected-xss', parameter: 'q' }));
  const ended = report.coverage.filter(({ reason }) => reason?.includes('ends the session'));
  expect(ended.map(({ place }) => place).filter((place) => !place.endsWith('headers)'))).toEqual([
    `${lab.origin}/staff`,
  ]);
  expect(ended.length).toBeGreaterThan(1);
  expect(signIns).toBeLessThan(20);

  const ofEnder = await scanned('/staff');
  expect(ofEnder.scan.status).not.toBe('completed');
});

describe('identities in a settings file', () => {
  const yaml = `identities:
    - { name: first, storage_state: state.json }
    - { name: second, login: { url: /door, user: bob, password_env: SECOND_PASSWORD } }`;
  const cookies = [
    {
      name: 'id',
      value: 'saved-by-playwright',
      domain: '127.0.0.1',
      path: '/',
      expires: -1,
      sameSite: 'Lax',
    },
    { name: 'other', value: 'of-another-site', domain: '.example.test', path: '/' },
  ];

  test('count only in a named file, and any wrong password stops the scan', async () => {
    const [lab, cli] = [await club(), new Cli()];
    writeFileSync(join(cli.cwd, 'parapet.yaml'), yaml);
    writeFileSync(join(cli.cwd, 'state.json'), `\ufeff${JSON.stringify({ cookies, origins: [] })}`);
    const run = (password: string, ...flags: string[]) =>
      cli.run(['scan', lab.origin, '--steps', 'web_crawl', '-f', 'json', ...flags], {
        env: { SECOND_PASSWORD: password },
      });

    expect((await run(ANN.password)).stderr).toContain('Ignored "identities"');
    expect(lab.requests.filter(({ headers, method }) => headers.cookie || method === 'POST')).toEqual([]);

    const [right, wrong, unset] = await Promise.all(
      [ANN.password, 'wrong-horse', ''].map((one) => run(one, '--config', 'parapet.yaml')),
    );
    expect(opened(JSON.parse(right!.stdout))).toEqual(['/', '/of-cat']);
    expect(JSON.parse(right!.stdout).scope.identities).toEqual(['the holder of a saved session', 'user bob']);
    expect([wrong!.exitCode, JSON.parse(wrong!.stdout).scan.reason]).toEqual([
      4,
      expect.stringContaining('for "second" at the password'),
    ]);
    expect([unset!.exitCode, unset!.stderr]).toEqual([
      1,
      expect.stringContaining('SECOND_PASSWORD, which is not set'),
    ]);
    expect(JSON.stringify(lab.requests)).not.toContain('of-another-site');
  });

  test('a name in a file that was merely found sends no password', async () => {
    const [lab, cli] = [await club(), new Cli()];
    writeFileSync(join(cli.cwd, 'parapet.yaml'), 'login_user: bob');
    const { exitCode } = await cli.run(['scan', lab.origin], {
      env: { PARAPET_LOGIN_PASSWORD: ANN.password },
    });
    expect([exitCode, lab.connections]).toEqual([1, 0]);
  });

  test.for([
    ['[]', /no storage state/],
    ['{"cookies": [{"name": "id"}]}', /at cookies\[0\]\.value/],
    [JSON.stringify({ cookies: cookies.slice(1) }), /only of \.example\.test/],
    [JSON.stringify({ cookies: [{ ...cookies[0], expires: 1 }] }), /have run out/],
  ] as const)('a saved session of %s is refused', async ([content, message]) => {
    await expect(
      scan('http://127.0.0.1:1', { storage_state: { name: 'state.json', content } }),
    ).rejects.toThrow(message);
  });
});

describe('HTTP authentication', () => {
  test.skipIf(lacks('nginx'))('Basic, against nginx', async () => {
    const port = await freePort();
    const users = file('users', `${ANN.user}:{PLAIN}${ANN.password}\n`);
    await nginx([{ port, directives: `auth_basic "Staff"; auth_basic_user_file ${users};` }]);
    const origin = `http://127.0.0.1:${port}`;
    expect(opened(await scan(origin, { steps, login: ANN }))).toEqual(['/']);
    const refused = await scan(origin, { steps, login: { ...ANN, password: 'wrong-horse' } });
    expect(refused.scan.reason).toMatch(/at the password: the site answered 401/);
  });

  test('is not answered for another origin in scope, to which the page redirects', async () => {
    const other = await site({ '*': { status: 401, headers: { 'www-authenticate': 'Basic realm="x"' } } });
    const lab = await site({ '*': redirect(other.origin) });
    const report = await scan(lab.origin, { steps, login: ANN, scope: [other.origin] });
    expect(report.scan.reason).toContain('which --login-url does not name');
    expect(other.requests.filter(({ headers }) => headers.authorization)).toEqual([]);
  });

  test('Digest, with nonces that go stale', async () => {
    const [pages, sha] = [wordPaths(30), (text: string) => createHash('sha256').update(text).digest('hex')];
    let served = 0;
    const lab = await site({
      '*'({ pathname }, { method, url, headers: { authorization = '' } }) {
        const sent = Object.fromEntries(
          [...authorization.matchAll(/(\w+)="?([^",]*)/g)].map(([, name, value]) => [name, value]),
        );
        const key = sha(`${ANN.user}:A, "B":${ANN.password}`);
        const isRight =
          sent.response ===
          sha(`${key}:${sent.nonce}:${sent.nc}:${sent.cnonce}:auth:${sha(`${method}:${url}`)}`);
        const nonce = `n${Math.floor(served / 10)}`;
        const challenge = `Basic realm="x", Digest realm="A, \\"B\\"", qop="auth,auth-int", algorithm=SHA-256, nonce="${nonce}", stale=${isRight}`;
        if (!isRight || sent.nonce !== nonce)
          return { status: 401, headers: { 'www-authenticate': challenge } };
        served++;
        return pathname === '/'
          ? links(...pages)
          : pages.includes(pathname)
            ? `Page ${pathname}`
            : { status: 404 };
      },
    });
    const report = await scan(lab.origin, { steps, login: ANN });
    expect([opened(report).length, report.scan.status]).toEqual([31, 'completed']);
    expect(lab.requests.filter(({ headers }) => headers.authorization?.startsWith('Basic'))).toEqual([]);
  });
});

describe('OAuth 2 client credentials', () => {
  test('get a token of a real provider, which is out of scope', async () => {
    const { app, provider, robot } = await appBehindProvider();
    const as = (oauth2: typeof robot) =>
      scan(`${app.origin}/api/stock`, { steps, identities: [{ name: 'robot', oauth2 }] });
    const report = await as(robot);
    expect([opened(report), report.scope.identities]).toEqual([['/api/stock'], ['client robot']]);
    expect(provider.paths().filter((path) => !path.startsWith('/token'))).toEqual([]);
    expect((await as({ ...robot, client_secret: 'wrong' })).scan.reason).toMatch(
      /request for a token.*401.*invalid_client/,
    );
  });

  test('a token that is no longer accepted is replaced', async () => {
    const [pages, tokens] = [wordPaths(30), new Map<string, number>()];
    const lab = await site({
      '/token': withBody((body) => {
        const access_token = randomUUID();
        tokens.set(`Bearer ${access_token}`, 12);
        return body.includes('client_secret=the-secret') ? json({ access_token }) : json({}, 401);
      }),
      '*'({ pathname }, { headers: { authorization = '' } }) {
        const left = tokens.get(authorization) ?? 0;
        tokens.set(authorization, Math.max(0, left - 1));
        return left === 0 ? { status: 401 } : pathname === '/' ? links(...pages) : `Page ${pathname}`;
      },
    });
    const oauth2 = {
      token_url: '/token',
      client_id: 'robot',
      client_secret: 'the-secret',
      client_auth: 'body',
    } as const;
    const report = await scan(lab.origin, { steps, identities: [{ name: 'robot', oauth2 }] });
    expect(opened(report)).toEqual(expect.arrayContaining(pages));
    expect(JSON.stringify(report)).not.toContain('the-secret');
  });
});

test('a settings file keeps the digits of a name, a password and a header as they are written', async () => {
  const [cli, lab] = [
    new Cli(),
    await site({ '*': { status: 401, headers: { 'www-authenticate': 'Basic' } } }),
  ];
  const identity = '{ name: first, login: { user: 00417, password: 0123 }, headers: { X-Version: 1.10 } }';
  writeFileSync(join(cli.cwd, 'scan.yaml'), `identities: [${identity}]\ntimeout: 2.50\n`);
  await cli.run(['scan', lab.origin, '--steps', 'web_crawl', '--no-browser', '--config', 'scan.yaml']);
  expect(lab.requests.at(-1)?.headers).toMatchObject({
    authorization: `Basic ${btoa('00417:0123')}`,
    'x-version': '1.10',
  });
});
