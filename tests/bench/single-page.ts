import { readdirSync, readFileSync } from 'node:fs';
import { API, type CallName, changesNothing } from '../../src/core/shared/contracts/index.js';
import type { Application } from '../labs/changes.js';
import { jupyterlab } from '../labs/jupyterlab.js';
import { pageTypesReached } from '../labs/page-types.js';
import { site } from '../labs/servers.js';
import { verdaccio } from '../labs/verdaccio.js';
import { Cli } from '../support/cli.js';
import { everyRow, fillEstate } from '../support/estate.js';
import { stopEverything } from '../support/resources.js';
import { finished, installation, serverProcess, withServerAt } from '../support/server.js';
import { addRow, chooser, verdict } from './table.js';

const SCREENS = 'src/web';
const MAKES_A_CALL = /\b(?:use\w*Call|useDownload|call|download|send|urlOf)\(\s*'(\w+)'/g;
/** The traces of any visit: the time of a user's last request, and the log of downloads. */
const TRACES = ['sessions', 'team_members', 'audit_log'];

/** The calls that the dashboard's source names and that change nothing. */
function readCallsOfScreens(): CallName[] {
  const files = readdirSync(SCREENS, { recursive: true, encoding: 'utf8' }).filter((name) =>
    /\.tsx?$/.test(name),
  );
  const source = files.map((name) => readFileSync(`${SCREENS}/${name}`, 'utf8')).join('\n');
  const named = new Set([...source.matchAll(MAKES_A_CALL)].map(([, name]) => name as CallName));
  return [...named].filter((name) => name in API && changesNothing(API[name]));
}

/** A path of fixed words goes before one with a parameter in their place, as in the server's router. */
function callOf(method: string, url: string): string | undefined {
  const { pathname } = new URL(url, 'http://lab.invalid');
  return Object.entries(API)
    .filter(
      ([, call]) =>
        call.method === method && new RegExp(`^${call.path.replace(/:\w+/g, '[^/]+')}$`).test(pathname),
    )
    .sort(([, a], [, b]) => a.path.split(':').length - b.path.split(':').length)[0]?.[0];
}

async function ownServer() {
  const base = await installation();
  return withServerAt(base, (await serverProcess(base.home)).url);
}

/** Crawls Parapet's own dashboard as an admin whose project holds something of every kind. */
async function benchDashboard(bounds: string[]): Promise<void> {
  const server = await ownServer();
  const { user, lab } = await fillEstate(server);
  await server.folder.call('updateUser', { user: user.user.id, role: 'admin' });
  const book = await site({ '/': '<form method="post"><input name="note"></form>' });
  await user.call('createChannel', { name: 'Hook', provider: 'webhook', settings: { url: book.origin } });
  for (const { origin } of [lab, book])
    await finished(
      user,
      await user.call('startScan', { target: origin, modules: ['xss_scan'], allow_writes: true }),
    );
  // Assets are brought up to date when they are first read.
  await user.call('listAssets', {});
  const before = await everyRow(server.db);

  const startedAt = performance.now();
  const report = await new Cli().scan([
    server.url,
    '--steps',
    'web_crawl',
    '-H',
    `Authorization: Bearer ${user.accessToken}`,
    ...bounds,
  ]);
  const seconds = (performance.now() - startedAt) / 1000;

  const after = await everyRow(server.db);
  const changed = Object.keys(after).filter(
    (table) => !TRACES.includes(table) && `${after[table]}` !== `${before[table]}`,
  );
  // A path that was merely read out of a script, with `:id` in it, does not count.
  const found = [
    ...report.urls.filter(({ method, status }) => method !== 'GET' || status === 200),
    ...report.withheld.filter(({ url }) => !url.includes('/:')),
  ].map(({ method, url }) => callOf(method, url));
  const calls = readCallsOfScreens();
  const missed = calls.filter((name) => !found.includes(name));
  console.error(`Missed: ${missed.join(', ')}\nChanged: ${changed.join(', ')}`);
  addRow(
    `Read calls of the dashboard's screens, in ${report.scan.requests} requests and ${seconds.toFixed(0)} s`,
    `${calls.length - missed.length} of ${calls.length} found`,
    '',
    '',
    verdict(Math.ceil((100 * missed.length) / calls.length), 10, '% missed'),
  );
  addRow('The same: tables changed', `${changed.length}`, '', '', verdict(changed.length, 0, ''));
}

async function benchApplication(name: string, lab: Application, bounds: string[]): Promise<void> {
  const listChanges = await lab.watch();
  const before = readFileSync(lab.accessLog, 'utf8').length;
  const { url, user, password } = lab.login;
  const flags = [
    '--steps',
    'web_crawl',
    '--login-url',
    url,
    ...(user ? ['--login-user', user] : []),
    ...bounds,
  ];
  const { scan } = await new Cli().scan([lab.origin, ...flags], {
    env: { PARAPET_LOGIN_PASSWORD: password },
  });
  const log = readFileSync(lab.accessLog, 'utf8').slice(before);
  const { total, missed } = pageTypesReached(lab.pageTypes, log, true);
  const changes = await listChanges();
  console.error(`Missed: ${missed.join(', ')}\nChanged: ${changes.join(', ')}`);
  addRow(
    `${name} signed in, in ${scan.requests} requests`,
    `${total - missed.length} of ${total} page types, ${changes.length} changes`,
    '',
    '',
    verdict(missed.length + changes.length, 0, ' missed or changed'),
  );
}

/** The word `trial` cuts each crawl short. */
export async function benchSinglePage(words: string[]): Promise<void> {
  const bounds = words.includes('trial') ? ['--max-time', '60'] : [];
  const cases = {
    dashboard: () => benchDashboard(bounds),
    verdaccio: async () => benchApplication('Verdaccio', await verdaccio(), bounds),
    jupyterlab: async () => benchApplication('JupyterLab', await jupyterlab(), bounds),
  };
  const names = Object.keys(cases) as (keyof typeof cases)[];
  for (const name of chooser(words, [...names, 'trial'])(names)) {
    await cases[name]();
    await stopEverything();
  }
}
