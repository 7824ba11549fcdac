import { randomBytes } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { describe, expect, test } from 'vitest';
import { builtInSignatures } from '../../../../src/core/scanner/templates/catalogue.js';
import { patternsOf } from '../../../../src/core/scanner/templates/format/read-templates.js';
import { rehearse } from '../../../../src/core/scanner/templates/format/rehearse.js';
import { compilePattern } from '../../../../src/core/scanner/templates/language/pattern.js';
import { operate } from '../../../../src/core/scanner/templates/run/operate.js';
import { fieldsOf } from '../../../../src/core/scanner/templates/run/response-fields.js';
import { type Report, scan } from '../../../../src/index.js';
import { CATCH_ALLS } from '../../../labs/catch-alls.js';
import { nginx } from '../../../labs/daemons.js';
import { SAMPLE_FILES, SECRET } from '../../../labs/exposed-files.js';
import { freePort } from '../../../labs/ports.js';
import { type MockResponse, redirect, site, typed } from '../../../labs/servers.js';
import { template, word } from '../../../labs/templates.js';
import { classOf } from '../../../support/classes.js';
import { lacks } from '../../../support/programs.js';
import { gapsIn } from '../../../support/reports.js';
import { scratchFolder } from '../../../support/resources.js';

const steps = ['vuln_scan'];
const ENV = typed('application/octet-stream', `# settings\nAPP_ENV=production\nDB_PASSWORD=${SECRET}\n`);
const text = (body: string | Buffer) => typed('text/plain', body);

function exposed({ findings }: Report): string[] {
  return findings
    .filter(({ check }) => /^(?:exposed-|template:)/.test(check))
    .map(({ check, location }) => `${check} ${new URL(location).pathname}`)
    .sort();
}

describe.concurrent.for(CATCH_ALLS)('a site that answers unknown paths with %s', ([, catchAll]) => {
  test('exposes nothing', async () => {
    const lab = await site({ '/': 'Home', '*': catchAll });
    const report = await scan(lab.origin, { steps });
    expect(exposed(report)).toEqual([]);
    expect(lab.paths()).toContain('/.git/HEAD');
    expect(report.scan.status).toBe('completed');
  });

  test('exposes exactly its .env', async () => {
    const lab = await site({ '/': 'Home', '/.env': ENV, '*': catchAll });
    expect(exposed(await scan(lab.origin, { steps }))).toEqual(['exposed-env-file /.env']);
  });
});

test('a console that only the scan’s own sign-in opens is not open', async () => {
  const health = typed('application/json', '{"cluster_name":"a","number_of_data_nodes":1}');
  const lab = await site({
    '/': 'Home',
    '/_cluster/health': (_, { headers }) => (headers.authorization ? health : { status: 401 }),
    '/v2/_catalog': typed('application/json', '{"repositories":[]}'),
  });
  const report = await scan(lab.origin, { steps, headers: ['Authorization: Bearer abcdefgh'] });
  expect(exposed(report)).toEqual(['exposed-docker-registry /v2/_catalog']);
  expect(report.scan.status).toBe('completed');
});

describe.concurrent('the built-in signatures', () => {
  const signatures = builtInSignatures();
  const probes = signatures.flatMap(({ check, template }) =>
    rehearse(template).flatMap(({ block, requests }) =>
      requests.map((request) => ({ check, block, request })),
    ),
  );

  test('are 80 or more, each with its own id and valid patterns, and none is a hazard', () => {
    expect(signatures.length).toBeGreaterThanOrEqual(80);
    expect(new Set(signatures.map(({ check }) => check.id)).size).toBe(signatures.length);
    for (const signature of signatures) patternsOf(signature.template).forEach(compilePattern);
    expect(
      probes.filter(({ request }) => classOf(request.url.href, { isSignedIn: true }) !== 'read'),
    ).toEqual([]);
  });

  test.for<[string, (path: string) => string]>([
    ['an empty page', () => ''],
    ['a word', () => 'OK\n'],
    ['an HTML page', () => '<!doctype html><html><head><title>Home</title></head><body>a=b</body></html>'],
    ['a JSON error', (path) => JSON.stringify({ status: 404, error: 'Not Found', path })],
    ['the bare path', (path) => path.slice(1)],
    ['the path as a title', (path) => `<html><title>${path.slice(1)}</title><h1>${path}</h1></html>`],
    ['an article about files', () => '<!DOCTYPE html><pre>\nDB_PASSWORD=x\nCREATE TABLE a;\n<?php \n</pre>'],
  ])('do not match %s', async ([, bodyFor]) => {
    const matching: string[] = [];
    for (const { check, block, request } of probes) {
      const body = Buffer.from(bodyFor(request.url.pathname));
      const response = { url: request.url, status: 200, headers: {}, request, body };
      const fields = fieldsOf({ ...response, elapsedMs: 0, cut: null, userHeaders: [] });
      if ((await operate(block, fields, { mayQuote: true, pause: () => undefined })).isMatch)
        matching.push(check.id);
    }
    expect(matching).toEqual([]);
  });

  test('each recognise their own file, and keep its values out of the report', async () => {
    const samples = Object.entries(SAMPLE_FILES).map(([id, [path, body]]) => ({
      check: `exposed-${id}`,
      path: `/${path}`,
      body,
    }));
    expect(samples.map(({ check }) => check).sort()).toEqual(signatures.map(({ check }) => check.id).sort());
    const lab = await site({
      '/': 'Home',
      '/.git/config': text('[core]\n\trepositoryformatversion = 0\n'),
      ...Object.fromEntries(samples.map(({ path, body }) => [path, text(body)])),
    });
    const report = await scan(lab.origin, { steps });
    expect(exposed(report)).toEqual(samples.map(({ check, path }) => `${check} ${path}`).sort());
    expect(JSON.stringify(report)).not.toContain(SECRET);
  });
});

describe.concurrent('proof', () => {
  test('is the probe and a control, repeated; any other path is asked for once', async () => {
    const lab = await site({ '/': 'Home', '/.env': ENV });
    const finding = (await scan(lab.origin, { steps })).findings.find(
      ({ check }) => check === 'exposed-env-file',
    )!;
    const [probe, control] = finding.evidence.exchanges;
    expect(finding.confidence).toBe('confirmed');
    expect(probe!.response).toContain('APP_ENV, DB_PASSWORD');
    expect(control!.request).toMatch(/^GET \/\.\w{12} /);
    expect(control!.response).toContain('404');
    const times = (path: string) => lab.paths().filter((asked) => asked === path).length;
    expect([times('/.env'), times('/status'), times('/error.log')]).toEqual([2, 1, 1]);
  });

  test('fails when every name gives the file, and is only likely when it does not repeat', async () => {
    const everywhere = await site({ '/': 'Home', '*': ENV });
    expect(exposed(await scan(everywhere.origin, { steps }))).toEqual([]);

    const responses: MockResponse[] = [ENV];
    const once = await site({ '/': 'Home', '/.env': () => responses.pop() ?? { status: 404 } });
    const { findings } = await scan(once.origin, { steps });
    expect(findings.find(({ check }) => check === 'exposed-env-file')?.confidence).toBe('likely');
  });

  test('takes only the first bytes of an archive, whether or not the server knows ranges', async () => {
    const lab = await site({
      '/': 'Home',
      '/www.zip': (_url, { headers }) =>
        headers.range === 'bytes=0-1023' ? { status: 206, body: 'PK\x03\x04' } : { status: 500 },
      '/backup.zip': (_url, _request, response) => void response.write(`PK\x03\x04${'x'.repeat(2000)}`),
    });
    const startedAt = performance.now();
    const report = await scan(lab.origin, { steps, timeout: 60 });
    expect(exposed(report)).toEqual(['exposed-zip-backup /backup.zip', 'exposed-zip-backup /www.zip']);
    expect(performance.now() - startedAt).toBeLessThan(50_000);
  });
});

test.skipIf(lacks('nginx', 'git', 'tar'))(
  'real files are found behind nginx with an app fallback',
  async () => {
    const [root, port] = [scratchFolder(), await freePort()];
    writeFileSync(join(root, 'index.html'), '<!doctype html><title>App</title>');
    writeFileSync(join(root, 'photo'), randomBytes(300_000));
    await execa('git', ['init', '-q'], { cwd: root });
    await execa('tar', ['czf', 'site.tar.gz', 'photo'], { cwd: root });
    const directives =
      'gzip on; location / { try_files $uri /index.html; } location = /status { stub_status; }';
    await nginx([{ port, directives }], root);

    const report = await scan(`http://127.0.0.1:${port}`, { steps });
    expect(exposed(report)).toEqual([
      'exposed-git /.git/HEAD',
      'exposed-nginx-status /status',
      'exposed-tar-backup /site.tar.gz',
    ]);
    expect(
      report.coverage.filter(({ step }) => step === 'vuln_scan').map(({ status }) => status),
    ).not.toContain('partial');
  },
);

describe.concurrent('places and coverage', () => {
  test.for(['/shop/', '/shop', '/shop/index.php'])(
    '%s is searched at the root and in its folder',
    async (path) => {
      const lab = await site({ [path]: 'Shop', '/.env': ENV, '/shop/.env': ENV });
      const report = await scan(lab.origin + path, { steps });
      expect(exposed(report)).toEqual(['exposed-env-file /.env', 'exposed-env-file /shop/.env']);
    },
  );

  test('an excluded path is not requested', async () => {
    const lab = await site({ '/': 'Home', '/.git/HEAD': text('ref: refs/heads/main') });
    const report = await scan(lab.origin, { steps, exclude: ['/.git'] });
    expect(lab.paths().filter((path) => path.startsWith('/.git/'))).toEqual([]);
    const vouchedFor = report.coverage.flatMap(({ status, checks }) =>
      status === 'completed' ? checks : [],
    );
    expect(vouchedFor).toContain('exposed-env-file');
    expect(vouchedFor).not.toContain('exposed-git');
    expect(report.scan.status).toBe('completed');
  });

  test('a path that is not answered leaves its own check incomplete', async () => {
    const lab = await site({ '/': 'Home', '/.env': () => undefined });
    const report = await scan(lab.origin, { steps, timeout: 2 });
    expect(gapsIn(report)).toMatchObject([{ status: 'partial', checks: ['exposed-env-file'] }]);
  });

  test('a server that begins to block is not called clean', async () => {
    let asked = 0;
    const lab = await site({ '/': 'Home', '*': () => ({ status: ++asked > 50 ? 403 : 404 }) });
    expect(gapsIn(await scan(lab.origin, { steps }))[0]?.reason).toContain('began to answer 403');
  });
});

describe.concurrent("a user's templates", () => {
  test('run with every kind of matcher and extractor', async () => {
    const lab = await site({
      '/': 'Home',
      '/acme': { headers: { 'x-acme-build': '4.2.1' }, body: `Acme key=${SECRET}` },
      '/moved': redirect('/acme'),
    });
    const all = (...matchers: object[]) => ({ 'matchers-condition': 'and', matchers });
    const extractors = [
      { type: 'kval', name: 'build', kval: ['x_acme_build'] },
      { type: 'regex', regex: ['key=(\\w+)'], group: 1 },
    ];
    const templates = [
      template('yes-any', { matchers: [word('absent'), word('nor this', 'Acme')], extractors }),
      template('yes-regex', all({ type: 'regex', regex: ['(?i)KEY=\\w+'] }, { type: 'size', size: [25] })),
      template('yes-head', { method: 'HEAD', ...all({ ...word('X-Acme-Build'), part: 'header' }) }),
      template('yes-negative', all(word('Acme'), { ...word('Sign in'), negative: true })),
      template('yes-redirect', { path: ['{{RootURL}}/moved'], 'host-redirects': true }),
      template('no-redirect', { path: ['{{RootURL}}/moved'] }),
      template('no-and', all({ ...word('Acme', 'absent'), condition: 'and' })),
      template('no-status', all(word('Acme'), { type: 'status', status: [500] })),
    ];
    const report = await scan(lab.origin, { steps, templates });
    expect(exposed(report).map((line) => line.split(/[: ]/)[1])).toEqual(
      ['any', 'head', 'negative', 'redirect', 'regex'].map((name) => `yes-${name}`),
    );
    expect(JSON.stringify(report)).toContain('build: 4.2.1');
    expect(JSON.stringify(report)).not.toContain(SECRET);
  });

  test('that may write are withheld and listed until writes are allowed', async () => {
    const info = { name: 'Acme', classification: { 'cvss-metrics': 'CVSS:3.1/AV:N/C:N/I:H/A:N' } };
    const templates = [
      template('write', { path: ['{{BaseURL}}/first.php?step=2'] }, { info }),
      template('write-shared', {}, { info }),
      template('read-shared', {}),
      template('exploit', { path: ['{{BaseURL}}/run.php'] }, { info: { name: 'Acme', tags: 'rce' } }),
    ];
    const lab = await site({ '/': 'Home', '/acme': 'Acme', '/first.php': 'Acme', '/run.php': 'Acme' });
    const ids = (report: Report) => exposed(report).map((line) => line.split(/[: ]/)[1]);

    const report = await scan(lab.origin, { steps, templates });
    expect(lab.paths().join()).not.toContain('first.php');
    expect(ids(report)).toEqual(['read-shared', 'write-shared']);
    expect(report.withheld).toMatchObject([{ url: `${lab.origin}/first.php?step=2`, code: 'template' }]);
    expect(report.scan.status).toBe('completed');

    expect(ids(await scan(lab.origin, { steps, templates, allow_writes: true }))).toContain('write');
    expect(lab.paths()).not.toContain('/run.php');
  });

  test('are not fooled by an echo, led to another site, or stalled by a pattern', async () => {
    const other = await site({ '*': 'Acme' });
    const lab = await site({
      '/away': redirect(other.origin),
      '/long': `${'a'.repeat(50_000)}!`,
      '*': ({ pathname }) => `No ${pathname} here`,
    });
    const templates = [
      template('echo', { matchers: [word('acme')] }),
      template('away', { path: ['{{BaseURL}}/away'], redirects: true }),
      template('slow', { path: ['{{BaseURL}}/long'], matchers: [{ type: 'regex', regex: ['^(a+)+$'] }] }),
      template('harm', { path: ['{{BaseURL}}/logout'] }),
    ];
    expect(exposed(await scan(lab.origin, { steps, templates }))).toEqual([]);
    expect(other.connections).toBe(0);
    expect(lab.paths()).toContain('/long');
    expect(lab.paths()).not.toContain('/logout');
  });

  test('are counted in a notice, broken and repeated ones too', async () => {
    const lab = await site({ '/': 'Home' });
    const old = { name: 'old.yaml', content: template('old', {}).content.replace('http:', 'requests:') };
    const templates = [old, old, { name: 'broken.yaml', content: 'id: [' }];
    const notices: string[] = [];
    await scan(lab.origin, {
      steps,
      templates,
      onEvent: (event) => event.type === 'notice' && notices.push(event.message),
    });
    expect(notices.join('\n')).toMatch(/Loaded 1 template and skipped 2\.\n.*its id.*\n.*not valid YAML/);
  });
});
