import assert from 'node:assert/strict';
import { readFileSync, statSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { groupBy } from '../../src/core/shared/support/group.js';
import type { Report, ScanRequest } from '../../src/index.js';
import type { Application } from '../labs/changes.js';
import { file } from '../labs/daemons.js';
import { dokuwiki } from '../labs/dokuwiki.js';
import { gitea } from '../labs/gitea.js';
import { pageTypesReached } from '../labs/page-types.js';
import { phpmyadmin } from '../labs/phpmyadmin.js';
import { wordpress } from '../labs/wordpress.js';
import { stopEverything } from '../support/resources.js';
import { Link } from './link.js';
import { addLimit, addRatio, addRow, chooser, verdict } from './table.js';
import { SCANS_THROUGH, type Way } from './ways.js';
import { wapitiFor } from './web-flaws.js';

const LABS = { wordpress, phpmyadmin, gitea, dokuwiki };
const ROWS = ['scan', 'records', 'wapiti', 'ways'];
/** For trying the benchmark itself. Its figures then mean nothing. */
const TRIAL = { max_time: 4, max_pages: 20 };
/** A server logs a request only after it has answered. */
const LOG_DELAY_MS = 500;

interface Case {
  name: keyof typeof LABS;
  isSignedIn: boolean;
  bounds: ScanRequest;
}

/** Gives the result of the work, and what the application was asked meanwhile. */
async function logging<Result>({ accessLog }: Application, work: () => Promise<Result>) {
  const start = statSync(accessLog).size;
  const result = await work();
  await sleep(LOG_DELAY_MS);
  const log = readFileSync(accessLog).toString('utf8', start);
  return { ...result, log, requests: log.split('\n').length - 1 };
}

async function parapet({ name, isSignedIn, bounds }: Case, scale = 1, way: Way = 'command line') {
  const lab = await LABS[name]({ scale });
  const listChanges = await lab.watch();
  const request = { targets: [lab.origin], ...(isSignedIn && { login: lab.login }), ...bounds };
  const run = await logging(lab, () => SCANS_THROUGH[way](request));
  const changes = await listChanges();
  await stopEverything();
  return { ...run, changes, ...pageTypesReached(lab.pageTypes, run.log, isSignedIn) };
}

async function wapitiCookies({ admin, origin }: Application): Promise<string> {
  const cookies = await admin.cookies.getCookies(origin, { allPaths: true });
  const byPath = [...groupBy(cookies, ({ path }) => path)].map(([path, ofPath]) => [
    path,
    Object.fromEntries(
      ofPath.map(({ key, value }) => [key, { value, version: 0, secure: false, expires: null, port: null }]),
    ),
  ]);
  return file('cookies.json', JSON.stringify({ [new URL(origin).hostname]: Object.fromEntries(byPath) }));
}

/** It submits every form, so it gets a lab of its own. It may sign itself out: `--exclude` crashes on Python 3.11. */
async function wapiti({ name, isSignedIn }: Case, allowed: number) {
  const [lab, link] = [await LABS[name](), await Link.to([], false)];
  const session = isSignedIn ? ['-c', await wapitiCookies(lab)] : [];
  const run = await logging(lab, () => wapitiFor(allowed, link, lab.origin, session));
  await stopEverything();
  return { ...run, ...pageTypesReached(lab.pageTypes, run.log, isSignedIn) };
}

function severities({ findings }: Report): string {
  const counts = [...groupBy(findings, ({ severity }) => severity)];
  return counts.map(([severity, { length }]) => `${length} ${severity}`).join(', ') || 'none';
}

function addOutcome(what: string, run: Awaited<ReturnType<typeof parapet>>): void {
  const { report, seconds, requests, total, missed, changes } = run;
  const { status } = report.scan;
  addRow(
    what,
    `${status}, ${seconds.toFixed(0)} s`,
    '',
    '',
    verdict(+(status !== 'completed'), 0, ' incomplete'),
  );
  addLimit('  Requests', requests, 6000, '');
  const missedShare = (100 * missed.length) / total;
  addRow(
    '  Page types',
    `${total - missed.length} of ${total}`,
    '',
    '',
    verdict(missedShare, 10, '% missed'),
  );
  addLimit('  Changes made', changes.length, 0, '');
  addRow('  Findings', severities(report), '', '', '');
  for (const line of [...missed.map((url) => `missed: ${url}`), ...changes]) console.error(`    ${line}`);
}

async function benchCase(one: Case, rows: string[]): Promise<void> {
  const what = `${one.name}, signed ${one.isSignedIn ? 'in' : 'out'}`;
  const ours = await parapet(one);
  addOutcome(what, ours);

  if (rows.includes('wapiti')) {
    const theirs = await wapiti(one, 10 * ours.seconds);
    assert.ok(theirs.requests > 0);
    const peer = `Wapiti, ${theirs.isStopped ? 'stopped unfinished' : 'done'}`;
    addRatio({ what: '  Requests', ours: ours.requests, peer, theirs: theirs.requests, goal: 0.2 }, '');
    addRatio({ what: '  Time', ours: ours.seconds, peer, theirs: theirs.seconds, goal: 0.2 }, 's');
    const reached = ({ total, missed }: typeof theirs | typeof ours) => total - missed.length;
    addRatio({ what: '  Page types', ours: reached(ours), peer, theirs: reached(theirs) }, '');
  }
  for (const way of rows.includes('ways') ? (['library', 'server'] as const) : []) {
    const { report, seconds, requests } = await parapet(one, 1, way);
    const [through, peer] = [`  Through the ${way} (${report.scan.status})`, 'command line'];
    addRatio({ what: `${through}, time`, ours: seconds, peer, theirs: ours.seconds }, 's');
    addRatio({ what: `${through}, requests`, ours: requests, peer, theirs: ours.requests }, '');
  }
  if (rows.includes('records')) {
    const large = await parapet(one, 10);
    addOutcome(`${what}, 10× the records`, large);
    addRatio({ what: '  Requests', ours: large.requests, peer: '1×', theirs: ours.requests, goal: 1.3 }, '');
  }
}

/** @param words Choose among the applications, `in` and `out`, and the rows. The plain scan always runs. */
export async function benchApplications(words: string[]): Promise<void> {
  const names = Object.keys(LABS) as Case['name'][];
  const choose = chooser(words, [...names, 'in', 'out', ...ROWS, 'trial']);
  const bounds = words.includes('trial') ? TRIAL : {};
  for (const name of choose(names)) {
    for (const mode of choose(['in', 'out'])) {
      // Unless they are asked for, one case is enough to compare the ways.
      const isExample = words.includes('ways') || (name === 'dokuwiki' && mode === 'in');
      const rows = choose(ROWS).filter((row) => row !== 'ways' || isExample);
      await benchCase({ name, isSignedIn: mode === 'in', bounds }, rows);
    }
  }
}
