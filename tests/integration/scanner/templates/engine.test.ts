import { get } from 'node:http';
import { sql } from 'kysely';
import { describe, expect, test } from 'vitest';
import { type Report, type ScanRequest, scan } from '../../../../src/index.js';
import { certificate } from '../../../labs/certificates.js';
import { nsd } from '../../../labs/name-servers.js';
import { redirect, site, typed } from '../../../labs/servers.js';
import { at, dsl, template, word } from '../../../labs/templates.js';
import { engagement } from '../../../support/engagement.js';
import { lacks } from '../../../support/programs.js';

const idsIn = ({ findings }: Report) =>
  findings.flatMap(({ check }) => (check.startsWith('template:') ? check.slice(9) : [])).sort();
const run = (target: string, templates: ScanRequest['templates'], rest: Partial<ScanRequest> = {}) =>
  scan(target, { steps: ['vuln_scan'], browser: false, templates, ...rest });
const learn = (name: string, regex: string) => ({
  type: 'regex',
  name,
  regex: [regex],
  group: 1,
  internal: true,
});
const lines = (...requests: string[]) => ({
  raw: requests.map((line) => line.replace(/$/m, ' HTTP/1.1\nHost: {{Hostname}}')),
});

describe.concurrent('a template', () => {
  test('sends its path as written, and --exclude judges both forms', async () => {
    const lab = await site({
      '/': 'Home',
      '/secret': (_, { url }) => (url === '/secret' ? { status: 404 } : 'Acme'),
    });
    const paths = ['/icons/%2e%2e/x/../secret', '/admin/../secret', '/a/../admin/x', '/logout/../secret'];
    const templates = paths.map((path, number) => template(`path-${number}`, at(path)));
    const report = await run(lab.origin, templates, { exclude: ['/admin'] });

    expect(lab.paths().filter((path) => paths.includes(path))).toEqual([paths[0], paths[0]]);
    expect(idsIn(report)).toEqual(['path-0']);
    const { location, evidence } = report.findings.find(({ check }) => check === 'template:path-0')!;
    expect(location).toBe(lab.origin + paths[0]);
    expect(evidence.command).toContain('--path-as-is');
    expect(evidence.exchanges[0]!.request).toContain(`GET ${paths[0]} `);
    const completed = report.coverage.flatMap(({ status, checks }) => (status === 'completed' ? checks : []));
    expect(completed.filter((id) => id.startsWith('template:'))).toEqual(['template:path-0']);
  });

  test('builds on earlier responses, whose text is never an expression or a header', async () => {
    const lab = await site({
      '/': 'Home',
      '/start': {
        headers: { 'set-cookie': 'visit=7' },
        body: 'next={{md5("a")}}; id=1; id=2; bad=a\r\nX-Evil: 1;',
      },
      '/step': ({ search }, { headers }) =>
        `${headers.cookie} ${headers['x-build']} ${decodeURIComponent(search)}`,
      '/item/2': typed('application/json', '{"version":"3.1.4"}'),
    });
    const chain = template(
      'chain',
      {
        ...lines('GET /start', 'GET /step?to={{next}}\nX-Build: {{to_upper(build)}}'),
        extractors: [learn('next', 'next=([^;]+)')],
        matchers: [dsl('status_code_1 == 200', 'contains(body_2, "visit=7 B1 ?to=" + next)')],
      },
      { variables: { build: 'b1' } },
    );
    const version = { type: 'json', name: 'version', json: ['.version'] };
    const looping = template(
      'loop',
      {},
      {
        flow: 'if (http(1)) for (const id of iterate(template.ids)) { set("id", id); http(2) }',
        http: [
          { ...at('/start'), matchers: [word('id=')], extractors: [learn('ids', 'id=(\\d)')] },
          {
            ...at('/item/{{id}}'),
            extractors: [version],
            matchers: [dsl('compare_versions(version, "< 3.2")')],
          },
        ],
      },
    );
    const split = template('split', {
      ...lines('GET /start', 'GET /split\nX-A: {{bad}}'),
      extractors: [learn('bad', '(?s)bad=([^;]+)')],
    });
    const report = await run(lab.origin, [chain, looping, split]);

    expect(idsIn(report)).toEqual(['chain', 'loop']);
    expect(lab.paths()).toContain('/step?to={{md5("a")}}');
    expect(lab.paths()).not.toContain('/split');
    expect(report.findings.find(({ check }) => check === 'template:loop')).toMatchObject({
      location: `${lab.origin}/item/2`,
      confidence: 'possible',
    });
    expect(JSON.stringify(report)).toContain('version: 3.1.4');
    expect(JSON.stringify(report.findings)).not.toContain('md5');
  });

  test('that posts is withheld with all that follows, until it is allowed', async () => {
    const lab = await site({ '/': 'Home', '/note': 'Saved', '/seen': 'Acme' });
    const templates = [
      template('post', lines('POST /note\nContent-Type: text/plain\n\nhello\n', 'GET /seen')),
    ];
    const report = await run(lab.origin, templates);
    expect([idsIn(report), report.scan.status]).toEqual([[], 'completed']);
    expect(report.withheld).toMatchObject([{ method: 'POST', url: `${lab.origin}/note` }]);
    expect(lab.paths().join()).not.toMatch(/\/note|\/seen/);

    expect(idsIn(await run(lab.origin, templates, { submit: ['/note'] }))).toEqual(['post']);
    const posts = lab.requests.filter(({ path }) => path === '/note');
    expect(posts.map(({ headers }) => headers['content-length'])).toEqual(['5']);
  });

  test('shares its requests, and a catch-all’s match does not end its search', async () => {
    const lab = await site({
      '/': 'Home',
      '/a': redirect('/page'),
      '/page': 'Other',
      '/real/x': 'Acme',
      '*': ({ pathname }) => (pathname.startsWith('/any/') ? 'Acme' : { status: 404 }),
    });
    const templates = [
      template('one', { ...at('/a', '/page'), redirects: true }),
      template('two', lines('GET /page')),
      template('first', { ...at('/any/x', '/real/x', '/unasked'), 'stop-at-first-match': true }),
    ];
    const report = await run(lab.origin, templates);
    expect(report.findings.filter(({ check }) => check.startsWith('template:'))).toMatchObject([
      { location: `${lab.origin}/real/x`, confidence: 'confirmed' },
    ]);
    expect(lab.paths().filter((path) => path === '/page' || path === '/unasked')).toEqual(['/page']);
  });

  test('that needs a callback uses the scan’s listener', async () => {
    let fetches = true;
    const lab = await site({
      '/': 'Home',
      '/fetch': ({ searchParams }) => {
        if (fetches) get(searchParams.get('from')!, (response) => response.resume()).on('error', () => {});
        return 'Fetched';
      },
    });
    const matchers = [{ ...word('http'), part: 'interactsh_protocol' }];
    const templates = [
      template(
        'blind',
        { ...at('/fetch?from=http://{{interactsh-url}}/a'), matchers },
        { info: { tags: 'ssrf,oast' } },
      ),
      template('label', { ...at('/other?from=http://a.{{interactsh-url}}'), matchers }),
    ];
    const { db, scan, verdicts } = await engagement();
    const report = await scan(lab.origin, ['vuln_scan'], { templates, browser: false });
    const found = report.findings.filter(({ check }) => check.startsWith('template:'));
    expect(found).toMatchObject([{ check: 'template:blind', confidence: 'confirmed' }]);
    expect(lab.paths().join()).not.toContain('/other');
    expect(report.coverage.find(({ checks }) => checks.includes('template:label'))!.reason).toContain(
      'DNS zone',
    );
    fetches = false;

    // A target in a container has a loopback address too, but calls from another.
    const setCaller = (from: boolean, to: boolean) =>
      db
        .updateTable('sighting_places')
        .set({ control: sql`replace(control, ${`"isLocal":${from}`}, ${`"isLocal":${to}`})` })
        .execute();
    await setCaller(true, false);
    expect(await verdicts(found)).toEqual(['cannot_tell']);
    await setCaller(false, true);
    expect(await verdicts(found)).toEqual(['fixed']);
  });

  test('for TLS reads the analysis', async () => {
    const { key, cert } = await certificate({ names: ['*.acme.test'] });
    const lab = await site({ '/': 'Home' }, { tls: { key, cert, minVersion: 'TLSv1.2' } });
    const ssl = (id: string, block: object) =>
      template(id, {}, { http: undefined, ssl: [{ address: '{{Host}}:{{Port}}', ...block }] });
    const version = { extractors: [{ type: 'json', json: ['.tls_version'] }] };
    const templates = [
      ssl('wildcard', {
        matchers: [dsl('wildcard_certificate == true', 'self_signed', 'tls_version == "tls13"')],
      }),
      ssl('expired', { matchers: [dsl('expired == true')] }),
      ssl('old', { max_version: 'tls11', ...version }),
      ssl('twelve', { min_version: 'tls12', max_version: 'tls12', ...version }),
    ];
    expect(idsIn(await run(lab.origin, templates, { steps: ['ssl_analysis'] }))).toEqual([
      'twelve',
      'wildcard',
    ]);
  });

  test.skipIf(lacks('nsd'))('for DNS reads the answers, and one for HTTP the alias', async () => {
    const records = 'www CNAME edge\nedge A 127.0.0.1\n_mail.www TXT "v=acme1 open"';
    const resolver = await nsd({
      'acme.test': `$TTL 60\n@ SOA ns root 1 60 60 60 60\n@ NS ns\nns A 127.0.0.1\n${records}\n`,
    });
    const lab = await site({ '/': 'No such site' });
    const dns = (id: string, block: object) =>
      template(id, {}, { http: undefined, dns: [{ name: '{{FQDN}}', ...block }] });
    const templates = [
      dns('alias', { matchers: [dsl('cname == "edge.acme.test"', 'rcode == 0')] }),
      dns('text', {
        name: '_mail.{{FQDN}}',
        type: 'TXT',
        matchers: [{ ...word('IN\tTXT\t"v=acme1'), part: 'answer' }],
      }),
      dns('absent', { matchers: [word('NXDOMAIN')] }),
      template('takeover', {
        ...at(''),
        matchers: [dsl('Host != ip', 'contains(cname, "edge")', 'contains(body, "No such")')],
      }),
    ];
    const report = await run(`http://www.acme.test:${lab.port}`, templates, { resolver });
    expect(idsIn(report)).toEqual(['alias', 'takeover', 'text']);
  });
});
