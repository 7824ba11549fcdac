import { sql } from 'kysely';
import { describe, expect, test } from 'vitest';
import { folderOwner } from '../../../../src/core/access/accounts/actor.js';
import { chooseFinding } from '../../../../src/core/results/findings/choose.js';
import { listFindings } from '../../../../src/core/results/findings/list.js';
import { getFindingDetail } from '../../../../src/core/results/findings/queries.js';
import { triage } from '../../../../src/core/results/findings/triage.js';
import { diffScans } from '../../../../src/core/results/scans/diff.js';
import { engagementLog } from '../../../../src/core/results/scans/engagement-log.js';
import { deleteScan, purgeDeletedScans, restoreScan } from '../../../../src/core/results/scans/lifecycle.js';
import { buildProjectReport } from '../../../../src/core/results/scans/project-report.js';
import { addSteps, resumeScan } from '../../../../src/core/results/scans/reopen.js';
import { DAY_MS } from '../../../../src/core/shared/catalogue/units.js';
import type { FindingFilter } from '../../../../src/core/shared/contracts/triage.js';
import type { Finding } from '../../../../src/index.js';
import { postgres } from '../../../labs/daemons.js';
import { noise } from '../../../labs/fake-credentials.js';
import { type Handler, links, redirect, site } from '../../../labs/servers.js';
import { shop } from '../../../labs/shop.js';
import { engagement } from '../../../support/engagement.js';
import { lacks } from '../../../support/programs.js';
import { getProject } from '../../../support/projects.js';
import { checksIn, findingsOf } from '../../../support/reports.js';

const WRITES = { allow_writes: true };

const changesIn = (findings: Finding[]) => findings.map(({ check, change }) => `${check} ${change}`).sort();

describe.for(['SQLite', 'PostgreSQL'])('on %s', (engine) => {
  const it = test.skipIf(engine === 'PostgreSQL' && lacks('postgres'));

  it('findings are resumed, added to, triaged, retested, compared, reported and purged', async () => {
    const { store, db, run, scan, verdicts } = await engagement(
      engine === 'SQLite' ? undefined : (await postgres()).url(),
    );
    const [app, project] = [await shop(['search', 'listing']), await getProject(db)];
    const listed = async (filter: FindingFilter = {}) =>
      (await listFindings(db, project, filter)).map(({ check }) => check);

    app.intercept = ({ pathname }) => (pathname === '/files/' ? { status: 502 } : undefined);
    const { id, status } = (await scan(app.origin, ['web_crawl'])).scan;
    expect(status).toBe('partial_success');
    app.intercept = undefined;
    const resumes = await Promise.allSettled([resumeScan(store, id), resumeScan(store, id)]);
    expect(resumes.map((one) => one.status).sort()).toEqual(['fulfilled', 'rejected']);
    expect(checksIn(await run(id))).toEqual(['directory-listing']);
    await addSteps(store, id, ['xss_scan', 'ai']);
    await db.updateTable('scans').set({ started_at: '2001-01-01T00:00:00.000Z' }).execute();
    const first = await run(id);
    // The years between its runs are no part of its duration.
    expect(first.scan.duration_ms).toBeGreaterThan(0);
    expect(first.scan.duration_ms).toBeLessThan(DAY_MS);
    expect(first).toMatchObject({ scan: { status: 'completed' }, analysis: { counts: { high: 1 } } });
    const [xss, listing] = first.findings as [Finding, Finding];

    const change = { status: 'investigating', severity: 'low', reason: 'Internal', assignee: 'Web' } as const;
    await triage(db, [(await chooseFinding(db, folderOwner(), xss.id.slice(0, 8))).id], change, {
      actor: 'owner',
    });
    await db.updateTable('findings').set({ opened_at: '2001-01-01T00:00:00.000Z' }).execute();
    expect(
      await listed({
        status: ['investigating'],
        severity: ['low'],
        assignee: 'web',
        check: 'reflected-xss',
        source: 'parapet',
        host: '127.0.0.1',
        search: 'SEARCH',
        overdue: true,
        unsettled: true,
        limit: 1,
      }),
    ).toEqual(['reflected-xss']);

    app.flaws = new Set(['listing', 'csp']);
    expect(await verdicts([xss, listing])).toEqual(['still_there', 'fixed']);
    app.flaws.delete('listing');
    const second = await scan(app.origin, ['web_crawl', 'xss_scan']);
    const [csp] = second.findings.filter((finding) => finding.change === 'new') as [Finding];
    expect(changesIn(await diffScans(db, id, second.scan.id))).toEqual([
      'directory-listing resolved',
      `${csp.check} new`,
      'reflected-xss resolved',
    ]);
    expect(checksIn(await buildProjectReport(db, project))).toEqual([csp.check]);
    const log = await engagementLog(db, id);
    expect(log.reduce((sum, { count }) => sum + (count ?? 0), 0)).toBe(first.scan.requests);

    await triage(db, [xss.id], { status: 'open' }, { actor: 'owner' });
    expect(await getFindingDetail(db, xss.id)).toMatchObject({
      change: 'new',
      assignee: 'Web',
      severity: 'low',
    });

    await deleteScan(db, second.scan.id);
    expect(await listed()).not.toContain(csp.check);
    await restoreScan(db, second.scan.id);
    expect(await listed()).toContain(csp.check);
    await db.updateTable('scans').set({ deleted_at: '2001-01-01T00:00:00.000Z' }).execute();
    await purgeDeletedScans(db);
    expect(await db.selectFrom('findings').select('id').execute()).toEqual([]);
  });
});

/** A guest book at /book that writes its entries out as they came, beside a form that is harmless. */
async function guestBook(isUp: () => boolean, entriesShown = () => Infinity) {
  const entries: string[] = [];
  const book: Handler = (_, request, response) => {
    if (!isUp()) return { status: 502 };
    if (request.method !== 'POST')
      return `<form method=post><input name=entry></form><p>${entries.slice(0, entriesShown()).join('<p>')}`;
    request.on('data', (body) => entries.push(new URLSearchParams(`${body}`).get('entry') ?? ''));
    request.on('end', () => response.writeHead(204).end());
    return undefined;
  };
  return site({
    '/': `${links('/book')}<form method=post action=/vote><input name=choice></form>`,
    '/vote': 'Thanks',
    '/book': book,
  });
}

test('a resumed scan looks for stored XSS in the forms that it has only now reached', async () => {
  let isUp = false;
  const [app, { store, run, scan }] = [await guestBook(() => isUp), await engagement()];
  const { id } = (await scan(app.origin, ['xss_scan'], WRITES)).scan;
  const votes = app.paths().filter((path) => path === '/vote').length;
  await resumeScan(store, id);
  await run(id);
  expect(app.paths().filter((path) => path === '/vote')).toHaveLength(votes);

  isUp = true;
  await resumeScan(store, id);
  expect(findingsOf(await run(id), 'stored-xss')).toHaveLength(1);
});

test('a stored XSS is not fixed merely because new entries land on a later page', async () => {
  let entriesShown = Infinity;
  const [app, { scan, verdicts }] = [
    await guestBook(
      () => true,
      () => entriesShown,
    ),
    await engagement(),
  ];
  const stored = findingsOf(await scan(app.origin, ['xss_scan'], WRITES), 'stored-xss');
  expect(await verdicts(stored)).toEqual(['still_there']);
  entriesShown = 1;
  expect(await verdicts(stored)).toEqual(['cannot_tell']);
});

test('no table, log or retest holds a credential that the site has written into its pages', async () => {
  const [token, session, key, password] = [noise(24), noise(25), noise(26), `${noise(12)} "&\\`];
  const told = (secret: string) =>
    `${links(`/p/${encodeURIComponent(secret)}?q=a`)}<form method=post><input name=x value='${secret}'></form>`;
  const app = await site({
    '/login': (_, { method }) =>
      method === 'POST'
        ? redirect('/', { 'set-cookie': `sid=${session}` })
        : '<form method=post><input name=user><input name=pw type=password></form>',
    '*': ({ searchParams }, { headers }) =>
      headers.cookie
        ? `${[token, session, password].map(told).join('')}<p>${searchParams.get('q')}`
        : redirect('/login'),
  });
  const { db, scan, retest } = await engagement();
  const report = await scan(app.origin, ['xss_scan'], {
    headers: [`X-Api-Key: ${token}`, `Authorization: Basic ${btoa(`${key}:X`)}`],
    login: { url: '/login', user: 'editor', password },
  });
  expect(checksIn(report)).toContain('reflected-xss');

  const texts: Record<string, unknown> = {
    retest: await retest(report.findings),
    log: await engagementLog(db, report.scan.id),
  };
  for (const { name } of await db.introspection.getTables())
    texts[name] = (await sql`select * from ${sql.table(name)}`.execute(db)).rows;
  const leaks = Object.entries(texts).flatMap(([name, text]) =>
    [token, session, key, noise(12)].flatMap((secret) =>
      JSON.stringify(text).includes(secret) ? `${name}: ${secret}` : [],
    ),
  );
  expect(leaks).toEqual([]);
});

test('a resumed scan has the cookies that it had, without which no form can be forged', async () => {
  let isUp = false;
  const app = await site({
    '/': { headers: { 'set-cookie': 'sid=1' }, body: links('/profile') },
    '/profile': () => (isUp ? '<form method=post><input name=motto></form>' : { status: 502 }),
  });
  const { store, run, scan } = await engagement();
  const { id } = (await scan(app.origin, ['web_security_advanced'], WRITES)).scan;
  isUp = true;
  await resumeScan(store, id);
  expect(checksIn(await run(id))).toContain('csrf');
});
