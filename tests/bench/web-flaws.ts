import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { type FlawedApp, flawedApp, score } from '../labs/flawed-app/index.js';
import { Cli } from '../support/cli.js';
import { scratchFolder } from '../support/resources.js';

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

export interface Result {
  found: number;
  flawed: number;
  falseAlarms: number;
  requests: number;
  seconds: number;
}

/** Each scanner gets a lab of its own, so that neither sees what the other stored. */
async function measure(
  scanner: (app: FlawedApp) => Promise<{ check: string; location: string }[]>,
): Promise<Result> {
  const app = await flawedApp();
  const startedAt = performance.now();
  const { flawed, missed, onTwins } = score(app, await scanner(app));
  const seconds = (performance.now() - startedAt) / 1000;
  return {
    found: flawed - missed.length,
    flawed,
    falseAlarms: new Set(onTwins).size,
    requests: app.requests.length,
    seconds,
  };
}

export function parapetOnTheLab(): Promise<Result> {
  const steps = 'xss_scan,vuln_scan,web_security_advanced';
  return measure(
    async ({ origin }) => (await new Cli().scan([origin, '--steps', steps, '--no-browser'])).findings,
  );
}

export function wapitiOnTheLab(): Promise<Result> {
  return measure(async (app) => {
    const folder = scratchFolder();
    const report = join(folder, 'report.json');
    const options = [
      '-m',
      MODULES,
      '--store-session',
      folder,
      '--store-config',
      folder,
      '--no-bugreport',
      '-f',
      'json',
      '-o',
      report,
    ];
    await execa('wapiti', ['-u', `${app.origin}/`, ...options], {
      env: { no_proxy: '*' },
      stdin: 'ignore',
      stdout: 'ignore',
    });

    const { vulnerabilities } = JSON.parse(readFileSync(report, 'utf8'));
    return Object.entries(CATEGORIES).flatMap(([category, checks]) =>
      (vulnerabilities[category] ?? []).flatMap(({ path }: { path: string }) => {
        const check = checks.find((candidate) => candidate === app.twinAt(path)?.check) ?? checks[0]!;
        // It calls every form without a token forgeable; only the case about that is counted, either way.
        return check === 'csrf' && app.twinAt(path)?.check !== 'csrf' ? [] : [{ check, location: path }];
      }),
    );
  });
}
