import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { cpSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parse } from 'yaml';
import { CHECKS } from '../../src/core/scanner/steps/checks.js';
import { COMMUNITY_TEMPLATES } from '../../src/core/scanner/templates/feed-names.js';
import type { Report } from '../../src/index.js';
import { CATCH_ALLS } from '../labs/catch-alls.js';
import { dokuwiki } from '../labs/dokuwiki.js';
import { gitea } from '../labs/gitea.js';
import { phpmyadmin } from '../labs/phpmyadmin.js';
import { site } from '../labs/servers.js';
import { wordpress } from '../labs/wordpress.js';
import { Cli } from '../support/cli.js';
import { scratchFolder } from '../support/resources.js';
import { type Spelled, spelledRequests } from './spelled-requests.js';
import { addLimit, addRatio, addRow, chooser, medianOf, verdict } from './table.js';

const LABS = { wordpress, phpmyadmin, gitea, dokuwiki };
const ROWS = ['load', 'sample', 'start', 'catch-alls', ...Object.keys(LABS)];
const SAMPLE = { size: 200, seed: process.env.TEMPLATE_SEED ?? '1' };
const DETECTING =
  /^(?:http\/(?:exposures|misconfiguration|exposed-panels|technologies|takeovers|cves)|ssl|dns)\//;
const HARMFUL =
  /\b(?:rce|cmdi|(?:command|code|sql)-injection|ssti|ognl|jndi|deserialization|xxe|rfi|ssrf|oast|oob|sqli|file-?upload|file-(?:write|delet\w+)|account-takeover|fuzz(?:ing)?|dast|brute-?force|default-(?:logins?|password|credentials)|creds-stuffing|login-check|token-spray|d?dos|redos|intrusive|destructive|local)\b/;

/** The crawl and the templates, and none of the step's other checks. */
const ONLY_TEMPLATES = [
  ...['--steps', 'vuln_scan', '--no-browser', '--skip-check'],
  [...CHECKS.values()]
    .flatMap(({ id, step }) => (step === 'vuln_scan' && id !== COMMUNITY_TEMPLATES ? [id] : []))
    .join(),
];
const WITHOUT = ['--skip-check', COMMUNITY_TEMPLATES];

function read(folder: string, name: string): any {
  return parse(readFileSync(join(folder, name), 'utf8'), { schema: 'failsafe', uniqueKeys: false });
}

async function installed(folder: string): Promise<Cli> {
  const cli = new Cli();
  const { exitCode, stderr } = await cli.run(['feeds', 'import', folder]);
  assert.equal(exitCode, 0, stderr);
  return cli;
}

async function loadedNames(cli: Cli, names: string[]): Promise<string[]> {
  const skipped = new Set((await cli.json(['feeds', 'skipped'])).map(({ name }: any) => name));
  return names.filter((name) => !skipped.has(name));
}

/** It has no body, no callback and no harmful tag. */
function onlyDetects(template: any): boolean {
  const hasBody = (template.http ?? []).some(
    ({ body, raw = [] }: any) => body || raw.some((text: string) => /\n\n\s*\S/.test(text)),
  );
  const tags = String(template.info.tags ?? '').split(/\s*,\s*/);
  const isHarmful = tags.some((tag) => HARMFUL.exec(tag)?.[0] === tag);
  return !hasBody && !isHarmful && !JSON.stringify(template).includes('interactsh');
}

async function benchLoad(cli: Cli, folder: string, names: string[]): Promise<void> {
  const detecting = names.filter((name) => DETECTING.test(name) && onlyDetects(read(folder, name)));
  const { length } = await loadedNames(cli, detecting);
  const missed = 100 - (100 * length) / detecting.length;
  addRow('Templates that load', `${(await loadedNames(cli, names)).length} of ${names.length}`, '', '', '');
  addRow(
    '  Of those that only detect',
    `${length} of ${detecting.length}`,
    '',
    '',
    verdict(missed, 5, '% skipped'),
  );
}

async function benchSample(all: Cli, folder: string, names: string[]): Promise<void> {
  const rank = (name: string) =>
    createHash('sha256')
      .update(SAMPLE.seed + name)
      .digest('hex');
  const chosen = (await loadedNames(all, names))
    .filter((name) => name.startsWith('http/'))
    .sort((a, b) => rank(a).localeCompare(rank(b)))
    .slice(0, SAMPLE.size);
  const few = scratchFolder();
  for (const name of [...chosen, 'helpers']) cpSync(join(folder, name), join(few, name), { recursive: true });
  const cli = await installed(few);

  const got: { method: string; target: string; headers: any; body: string }[] = [];
  const lab = await site({
    '*'(_, request, response) {
      const { method = '', url: target = '', headers } = request;
      void request.toArray().then((chunks) => {
        got.push({ method, target, headers, body: Buffer.concat(chunks).toString() });
        response.writeHead(404).end();
      });
    },
  });
  await cli.scan([lab.origin, ...ONLY_TEMPLATES, ...WITHOUT]);
  const ofCrawl = new Set(got.splice(0).map(({ target }) => target));
  const report = await cli.scan([lab.origin, ...ONLY_TEMPLATES, '--all-templates', '--allow-writes']);

  const fits = ({ method, target, headers, body }: Spelled, sent: (typeof got)[number]) =>
    method === sent.method &&
    target.test(sent.target) &&
    body.test(sent.body) &&
    headers.every(([name, value]) => value.test(sent.headers[name]));
  const expected = chosen.map((name) => ({
    name,
    requests: spelledRequests(read(folder, name), lab.origin),
  }));
  const unsent = expected.filter(
    ({ requests }) => !requests.every((one) => got.some((sent) => fits(one, sent))),
  );
  // What signs out, deletes or sets a password is withheld even now, and coverage names its template.
  const withheld = report.coverage.flatMap(({ reason, checks }) =>
    reason?.startsWith('Withheld') ? checks : [],
  );
  const wrong = unsent.filter(({ name }) => !withheld.includes(`template:${read(folder, name).id}`));
  const extra = got.filter(
    (sent) =>
      !ofCrawl.has(sent.target) &&
      !/q7[\da-f]{10}/.test(sent.target) &&
      !expected.some(({ requests }) => requests.some((one) => fits(one, sent))),
  );
  const total = expected.flatMap(({ requests }) => requests).length;
  addRow(`A sample of ${chosen.length}`, `${total} requests`, '', '', '');
  addRow('  Templates withheld by the gate', String(unsent.length - wrong.length), '', '', '');
  addLimit('  Templates not sent as spelled', wrong.length, 0, '');
  addLimit('  Requests that none spells', extra.length, 0, '');
  for (const line of [...wrong.map(({ name }) => name), ...extra.map(({ target }) => target)])
    console.error(`    ${line}`);
}

async function benchStart(cli: Cli): Promise<void> {
  const runs = [cli, new Cli()].map((one) => ({
    cli: one,
    delays: [] as number[],
    megabytes: [] as number[],
  }));
  for (let round = 0; round < 5; round++) {
    for (const run of runs) {
      const lab = await site({ '/': 'Home' });
      const startedAt = performance.now();
      run.megabytes.push((await run.cli.scanMeasured([lab.origin, '--no-browser'])).megabytes);
      run.delays.push(lab.requests[0]!.at - startedAt);
    }
  }
  const more = (key: 'delays' | 'megabytes') => medianOf(runs[0]![key]) - medianOf(runs[1]![key]);
  addLimit('With templates, the first request comes later by', more('delays'), 500, ' ms');
  addLimit('  Peak memory is higher by', more('megabytes'), 100, ' MB');
}

/** Whether a finding is false takes a reader, so they are listed. */
function addFindings({ findings, scan, coverage }: Report): void {
  const own = findings.filter(({ check }) => /^(?:template:|CVE-)/.test(check));
  addRow(
    '  Findings of templates',
    String(own.length),
    '',
    '',
    verdict(+(scan.status !== 'completed'), 0, ' incomplete'),
  );
  for (const { severity, confidence, check, location } of own)
    console.error(`    ${severity} ${confidence} ${check} ${location}`);
  for (const { status, reason } of coverage)
    if (status === 'partial' || status === 'failed') console.error(`    ${reason}`);
}

async function benchCatchAlls(cli: Cli, flags: string[]): Promise<void> {
  for (const [name, catchAll] of CATCH_ALLS) {
    const lab = await site({ '/': 'Home', '*': catchAll });
    const report = await cli.scan([lab.origin, ...flags]);
    addRow(`A catch-all: ${name}`, `${lab.requests.length} requests`, '', '', '');
    addFindings(report);
  }
}

async function benchApplication(cli: Cli, name: keyof typeof LABS, isSignedIn: boolean, words: string[]) {
  const lab = await LABS[name]({ scale: 1 });
  const listChanges = await lab.watch();
  process.env.PARAPET_LOGIN_PASSWORD = isSignedIn ? lab.login.password : '';
  const login = isSignedIn ? ['--login-url', lab.login.url, '--login-user', lab.login.user] : [];
  const scan = async (...flags: string[]) => {
    const start = statSync(lab.accessLog).size;
    const chosen = words.includes('whole') ? [] : [...ONLY_TEMPLATES, '--max-pages', '30'];
    const run = await cli.scanMeasured([lab.origin, '--ephemeral', ...login, ...chosen, ...flags]);
    // A server logs a request only after it has answered.
    await sleep(500);
    return { ...run, requests: readFileSync(lab.accessLog).toString('utf8', start).split('\n').length - 1 };
  };
  const [without, fitting] = [await scan(...WITHOUT), await scan()];
  const ours = fitting.requests - without.requests;
  addRow(`${name}, signed ${isSignedIn ? 'in' : 'out'}`, `${ours} more requests`, '', '', '');
  addFindings(fitting.report);
  console.error(`    ${fitting.report.technologies.map((one) => one.name).join(', ')}`);
  addLimit('  Peak memory is higher by', fitting.megabytes - without.megabytes, 100, ' MB');
  addLimit('  Changes made', (await listChanges()).length, 0, '');
  if (words.includes('fitting')) return;
  const all = await scan('--all-templates');
  addRatio({ what: '  Requests', ours, peer: 'all', theirs: all.requests - without.requests, goal: 0.2 }, '');
  addFindings(all.report);
  addLimit('  Changes made by all', (await listChanges()).length, 0, '');
}

/** @param words Choose among the rows, and `in` or `out`. `whole` makes default scans, and `fitting` spares those with all. */
export async function benchTemplates(words: string[]): Promise<void> {
  const folder = process.env.PARAPET_TEMPLATES;
  if (!folder) return addRow('Templates', 'not run: PARAPET_TEMPLATES names no folder of them', '', '', '');
  const choose = chooser(words, [...ROWS, 'in', 'out', 'whole', 'fitting']);
  const names = (readdirSync(folder, { recursive: true }) as string[]).filter((name) =>
    /^[^.].*\.yaml$/.test(name),
  );
  const cli = await installed(folder);
  for (const row of choose(ROWS)) {
    if (row === 'load') await benchLoad(cli, folder, names);
    else if (row === 'sample') await benchSample(cli, folder, names);
    else if (row === 'start') await benchStart(cli);
    else if (row === 'catch-alls') await benchCatchAlls(cli, words.includes('whole') ? [] : ONLY_TEMPLATES);
    else
      for (const mode of choose(['out', 'in']))
        await benchApplication(cli, row as keyof typeof LABS, mode === 'in', words);
  }
}
