import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { flawedApp, score } from '../labs/flawed-app/index.js';
import { scratchFolder } from '../support/resources.js';
import { Link } from './link.js';
import { addRatio, addRow, verdict } from './table.js';

/** Wapiti's categories, and the checks of ours that each may stand for. */
const CATEGORIES: Record<string, string[]> = {
  'Cross Site Scripting': ['reflected-xss', 'stored-xss'],
  'SQL Injection': ['sql-injection'],
  'Blind SQL Injection': ['sql-injection'],
  'Command execution': ['command-injection', 'template-injection'],
  'Path Traversal': ['path-traversal'],
  'Open Redirect': ['open-redirect'],
  'CRLF Injection': ['crlf-injection'],
  'Cross Site Request Forgery': ['csrf'],
};
const MODULES = 'xss,permanentxss,sql,blindsql,exec,file,redirect,crlf,csrf';
const GOAL = 0.1;

/** Each scanner gets a lab of its own, so that neither sees what the other stored. */
async function labAt(isFar: boolean) {
  const app = await flawedApp();
  const { port } = new URL(app.origin);
  const link = await Link.to([Number(port)], isFar);
  function judge(findings: { check: string; location: string }[], seconds: number) {
    const { flawed, missed, onTwins } = score(app, findings);
    return {
      flawed,
      found: flawed - missed.length,
      alarms: new Set(onTwins).size,
      requests: app.requests.length,
      seconds,
    };
  }
  return { app, link, judge, origin: `http://${link.host}:${port}` };
}

async function parapet(isFar: boolean) {
  const { link, judge, origin } = await labAt(isFar);
  const { report, seconds } = await link.scan([
    origin,
    '--steps',
    'xss_scan,vuln_scan,web_security_advanced',
    '--no-browser',
    '--allow-writes',
  ]);
  return judge(report.findings, seconds);
}

function wapitiOptions(origin: string, folder: string): string[] {
  const storage = ['--store-session', folder, '--store-config', folder];
  return [
    '-u',
    `${origin}/`,
    '-m',
    MODULES,
    ...storage,
    '--no-bugreport',
    '-f',
    'json',
    '-o',
    join(folder, 'report.json'),
  ];
}

async function wapiti() {
  const [{ app, link, judge, origin }, folder] = [await labAt(false), scratchFolder()];
  const { seconds } = await link.run('wapiti', wapitiOptions(origin, folder));
  const { vulnerabilities } = JSON.parse(readFileSync(join(folder, 'report.json'), 'utf8'));
  const findings = Object.entries(CATEGORIES).flatMap(([category, checks]) =>
    (vulnerabilities[category] ?? []).flatMap(({ path }: { path: string }) => {
      const check = checks.find((candidate) => candidate === app.twinAt(path)?.check) ?? checks[0]!;
      // It calls every form without a token forgeable; only the case about that is counted, either way.
      return check === 'csrf' && app.twinAt(path)?.check !== 'csrf' ? [] : [{ check, location: path }];
    }),
  );
  return judge(findings, seconds);
}

export async function benchWebFlaws(): Promise<void> {
  const [ours, theirs] = [await parapet(false), await wapiti()];
  const missedShare = Math.round(100 - (100 * ours.found) / ours.flawed);
  const peer = 'Wapiti';
  addRatio(
    { what: 'Crawl and injection checks', ours: ours.seconds, peer, theirs: theirs.seconds, goal: GOAL },
    's',
  );
  addRatio({ what: 'Their requests', ours: ours.requests, peer, theirs: theirs.requests, goal: 0.2 }, '');
  addRow(
    `Flaws found, of ${ours.flawed}`,
    `${ours.found}`,
    `${peer}: ${theirs.found}`,
    '',
    verdict(missedShare, 5, '% missed'),
  );
  addRow(
    'Alarms on safe twins',
    `${ours.alarms}`,
    `${peer}: ${theirs.alarms}`,
    '',
    verdict(ours.alarms, 0, ''),
  );
}

/** Runs Wapiti until it is done, or has had so many seconds. */
export async function wapitiFor(allowed: number, link: Link, origin: string, options: string[] = []) {
  const limit = Math.ceil(allowed);
  const command = ['wapiti', ...wapitiOptions(origin, scratchFolder()), ...options];
  const { seconds } = await link.run('timeout', ['--signal', 'KILL', limit, ...command]);
  return { seconds, isStopped: seconds >= limit };
}

/** Across the link Wapiti needs half an hour, so it is stopped once it has had ten times as long. */
export async function benchFarWebFlaws(): Promise<void> {
  const ours = await parapet(true);
  const { app, link, origin } = await labAt(true);
  const { seconds, isStopped } = await wapitiFor(ours.seconds / GOAL, link, origin);
  addRow(
    link.name('Crawl and injection checks'),
    `${ours.seconds.toFixed(0)} s, ${ours.found} flaws`,
    `Wapiti: ${isStopped ? 'stopped' : 'done'} after ${seconds.toFixed(0)} s and ${app.requests.length} requests`,
    `${isStopped ? 'under ' : ''}${(ours.seconds / seconds).toFixed(2)}×`,
    '',
  );
}
