import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { withStore } from '../../../../src/core/api/open-store.js';
import { saveExternalSetting } from '../../../../src/core/platform/settings/external-settings.js';
import { planScan } from '../../../../src/core/results/scans/plan-scan.js';
import { analysisOf, type Report } from '../../../../src/core/shared/contracts/report.js';
import { certificate } from '../../../labs/certificates.js';
import { nginx } from '../../../labs/daemons.js';
import { completion, modelLab, PROSE } from '../../../labs/language-model.js';
import { freePort } from '../../../labs/ports.js';
import { HARDENED, links, site } from '../../../labs/servers.js';
import { Cli } from '../../../support/cli.js';
import { lacks } from '../../../support/programs.js';
import { checksIn } from '../../../support/reports.js';
import { scratchFolder } from '../../../support/resources.js';

const CRAWL = ['--steps', 'web_crawl,ai'];
const KEY = 'key-of-the-model-0001';
const envOf = (origin: string) => ({
  PARAPET_AI_BASE_URL: origin,
  PARAPET_AI_MODEL: 'm1',
  PARAPET_AI_API_KEY: KEY,
});
const stateOf = ({ scan }: Report) => scan.steps.find(({ id }) => id === 'ai');

describe('the ai step', () => {
  test('ends a default scan, with every finding scored and in one recommendation', async () => {
    const lab = await site({ '/': { headers: { 'x-powered-by': 'Express' }, body: '<h1>Hello</h1>' } });
    // A secret that spells a word of the analysis must not spoil it.
    const report = await new Cli().scan([
      lab.origin,
      '-H',
      'X-Api-Key: severity',
      '-H',
      'Authorization: low',
    ]);
    const analysis = analysisOf(report)!;
    const ids = report.findings.map(({ id }) => id).sort();

    expect([report.scan.status, stateOf(report)?.status]).toEqual(['completed', 'completed']);
    expect(analysis).toMatchObject({
      risk_level: 'LOW',
      caveat: null,
      written_by: null,
      counts: report.scan.finding_counts,
    });
    expect(analysis.scores.map(({ finding }) => finding).sort()).toEqual(ids);
    expect(analysis.recommendations.flatMap(({ findings }) => findings).sort()).toEqual(ids);
    expect(analysis.recommendations[0]!.steps[0]).toContain('helmet()');
    expect(analysis.scores[0]!.explanation).toContain('signed in');
  });

  test('leaves an unreachable target failed, and without a score', async () => {
    const report = await new Cli().scan([`http://127.0.0.1:${await freePort()}`]);
    expect([report.scan.status, stateOf(report)?.status, report.analysis]).toEqual(['failed', 'skipped', {}]);
  });

  test('does not call a partial scan clean', async () => {
    const lab = await site({
      '/': { headers: HARDENED, body: links('/broken') },
      '/broken': (_, request) => void request.socket.destroy(),
    });
    const report = await new Cli().scan([lab.origin, ...CRAWL]);
    expect(analysisOf(report)!.executive_summary).toMatch(/^The risk is unknown.*could not be tested/);
  });

  test('alone, says that it has nothing to analyse', async () => {
    const lab = await site({});
    const { stdout, stderr } = await new Cli().run(['scan', lab.origin, '--steps', 'ai', '-f', 'json']);
    expect(stderr).toContain('add-steps');
    expect([stateOf(JSON.parse(stdout))?.status, lab.connections]).toEqual(['skipped', 0]);
  });

  test.skipIf(lacks('nginx'))('its lines for nginx end the findings that they are meant for', async () => {
    const [root, before, after] = [scratchFolder(), await freePort(), await freePort()];
    mkdirSync(join(root, '.git'));
    writeFileSync(join(root, 'index.html'), '<h1>Hello</h1>');
    writeFileSync(join(root, '.git/HEAD'), 'ref: refs/heads/main\n');
    writeFileSync(join(root, '.env'), 'DB_PASSWORD=none\n');
    const identities = [await certificate({ rsaBits: 2048 })];
    const weak = 'ssl_protocols TLSv1 TLSv1.2; ssl_ciphers AES128-SHA:@SECLEVEL=0;';
    const scan = (port: number) => new Cli().scan([`https://127.0.0.1:${port}`]);

    await nginx([{ port: before, identities, directives: weak }], root);
    const report = await scan(before);
    const steps = analysisOf(report)!.recommendations.flatMap((fix) => fix.steps);
    const directives = steps.flatMap(
      (step) => /^(?:add_header|location) .*|ssl_protocols .*|server_tokens off;/.exec(step) ?? [],
    );
    await nginx([{ port: after, identities, directives: directives.join('\n') }], root);

    expect(checksIn(report)).toEqual(
      expect.arrayContaining([
        'exposed-git',
        'exposed-env-file',
        'tls-obsolete-protocol',
        'version-disclosure',
      ]),
    );
    expect(checksIn(await scan(after))).toEqual(['tls-certificate-self-signed']);
  });
});

describe('with a language model', () => {
  test('over HTTPS, no credential or address reaches the prompt, and the key is shown and stored nowhere', async () => {
    const canary = 'canary-token-of-the-scan';
    const identity = await certificate();
    const model = await modelLab(completion());
    const secure = await site(
      {
        '*': (_, request) =>
          request.headers.authorization === `Bearer ${KEY}` ? completion() : { status: 401 },
      },
      { tls: identity },
    );
    const lab = await site({ '/': { headers: { server: `nginx/1.2 ${canary}` }, body: canary } });
    const cli = new Cli();
    const args = ['scan', lab.origin, ...CRAWL, '-H', `Authorization: Bearer ${canary}`, '-f', 'json'];
    const plain = await cli.run(args, { env: envOf(model.origin) });
    const { stdout } = await cli.run(args, {
      env: { ...envOf(secure.origin), NODE_EXTRA_CA_CERTS: identity.certFile },
    });

    expect(JSON.parse(stdout).analysis).toMatchObject({
      written_by: 'm1',
      executive_summary: expect.stringContaining(PROSE.executive_summary),
    });
    expect(model.paths()).toEqual(['/v1/chat/completions']);
    expect(JSON.stringify(model.bodies)).not.toMatch(/canary|127\.0\.0\.1/);
    const stored = readdirSync(cli.home).map((name) => readFileSync(join(cli.home, name), 'latin1'));
    expect([plain.stdout, plain.stderr, ...stored].join()).not.toContain(KEY);
  });

  test('added to an earlier scan, it uses the model of today, and runs again after further steps', async () => {
    const [model, lab, cli] = [
      await modelLab(completion()),
      await site({ '/': '<h1>Hello</h1>' }),
      new Cli(),
    ];
    const { scan } = await cli.scan([lab.origin, '--steps', 'web_crawl']);
    const add = (step: string, env = {}) => cli.json(['scans', 'add-steps', scan.id, step], { env });
    expect((await add('ai', envOf(model.origin))).analysis).toMatchObject({ written_by: 'm1', caveat: null });

    const { analysis, findings } = await add('vuln_scan');
    expect([analysis.written_by, analysis.scores.length]).toEqual([null, findings.length]);
  });

  test.each([
    ['an error page', [{ status: 502, body: '<h1>Bad</h1>' }], [], {}, 'HTTP 502'],
    ['a hostile answer', [completion({ ...PROSE, risk_level: 'LOW' })], [], {}, 'does not have the fields'],
    ['silence until --max-time', [], ['--max-time', 5], {}, /did not answer|no time/],
    ['a bad setting', [], [], { PARAPET_AI_PROVIDER: 'oracle' }, 'Invalid PARAPET_AI_PROVIDER'],
  ])(
    'after %s, the rules write, a notice says why, and the scan is complete',
    async (_, responses, flags, env, why) => {
      const [model, lab] = [await modelLab(...responses), await site({ '/': '<h1>Hello</h1>' })];
      const { stdout, stderr, exitCode } = await new Cli().run(
        ['scan', lab.origin, ...CRAWL, ...flags, '-f', 'json'],
        {
          env: { ...envOf(model.origin), ...env },
        },
      );
      expect(stderr).toMatch(why);
      expect([exitCode, JSON.parse(stdout).analysis]).toMatchObject([
        0,
        { written_by: null, risk_level: 'LOW' },
      ]);
    },
  );

  test('config, doctor and a dry run show it and send nothing; a file cannot set it', async () => {
    const [model, lab, cli] = [await modelLab(completion()), await site({}), new Cli()];
    const env = { PARAPET_AI_API_KEY: KEY };
    await cli.run(['config', 'set', 'ai-base-url', `${model.origin}/v1/chat/completions`]);
    await cli.run(['config', 'set', 'ai_model', 'm1']);
    writeFileSync(join(cli.cwd, 'parapet.yaml'), `ai_base_url: ${lab.origin}\n`);

    const listed = await cli.run(['config', 'list', '-f', 'json'], { env });
    expect(listed.stderr).toContain('Ignored "ai_base_url"');
    expect(JSON.parse(listed.stdout)).toEqual(
      expect.arrayContaining([
        { key: 'ai_model', value: 'm1', source: 'database' },
        { key: 'ai_api_key', value: '[redacted]', source: 'environment' },
      ]),
    );
    for (const args of [['doctor'], ['scan', lab.origin, '--dry-run']]) {
      const shown = JSON.stringify(await cli.json(args, { env }));
      expect(shown).toContain(`m1 at ${model.origin}/v1`);
      expect(shown).not.toContain(KEY);
    }
    expect(model.connections + lab.connections).toBe(0);

    for (const [key, value] of [
      ['ai_api_key', KEY],
      ['ai_base_url', `http://me:${KEY}@localhost`],
    ] as const) {
      const { exitCode, stderr } = await cli.run(['config', 'set', key, value]);
      expect([exitCode, stderr.includes(KEY)]).toEqual([1, false]);
    }
  });

  test('an offline plan drops a hosted model and keeps a local one; a request can do without', async () => {
    const request = { targets: ['127.0.0.1'], offline: true };
    await withStore(async ({ db }) => {
      await saveExternalSetting(db, 'ai_model', 'm1');
      await saveExternalSetting(db, 'ai_provider', 'ollama');
      expect((await planScan(db, request)).languageModel).toMatchObject({
        baseUrl: 'http://localhost:11434/v1',
      });
      expect((await planScan(db, { ...request, narrative: false })).languageModel).toBe('off');

      await saveExternalSetting(db, 'ai_base_url', 'https://api.openai.com');
      expect(await planScan(db, request)).toMatchObject({
        languageModel: null,
        notices: [expect.stringContaining('--offline rules out')],
      });
    });
  });
});
