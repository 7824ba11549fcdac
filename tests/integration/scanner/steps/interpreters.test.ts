import { beforeAll, describe, expect, test } from 'vitest';
import type { Report } from '../../../../src/index.js';
import { type Interpreters, nodeInterpreters } from '../../../labs/interpreters/node.js';
import { phpInterpreters } from '../../../labs/interpreters/php.js';
import { Cli } from '../../../support/cli.js';
import { lacks } from '../../../support/programs.js';
import { gapsIn } from '../../../support/reports.js';

const CHECKS = /^(?:ssrf|xxe|remote-file-inclusion|(?:nosql|xpath|ldap|code)-injection|unrestricted-upload)$/;

/** Scans a lab, and then fixes it and retests. */
function describeLab<Lab extends { origin: string; fix(): void }>(
  start: () => Promise<Lab>,
  expected: string[],
) {
  const state = {} as { lab: Lab; report: Report; cli: Cli };
  const found = () => state.report.findings.filter(({ check }) => CHECKS.test(check));
  beforeAll(async () => {
    [state.lab, state.cli] = [await start(), new Cli()];
    state.report = await state.cli.scan([
      state.lab.origin,
      '--steps',
      'vuln_scan',
      '--allow-writes',
      '--no-browser',
    ]);
  }, 120_000);

  test('each flaw is confirmed in its own class, and no twin raises an alarm', () => {
    expect(
      found()
        .map(({ check, location }) => `${check} ${new URL(location).pathname}`)
        .sort(),
    ).toEqual(expected.toSorted());
    expect(state.report.findings.filter(({ location }) => location.includes('/safe/'))).toEqual([]);
    expect(gapsIn(state.report)).toEqual([]);
    expect(
      found().filter(
        ({ confidence, evidence }) => confidence !== 'confirmed' || evidence.exchanges.length < 3,
      ),
    ).toEqual([]);
  });

  test('a retest finds each again, and after the fix finds each fixed', async () => {
    const verdicts = async () => {
      const retested = await state.cli.run(['retest', ...found().map(({ id }) => id), '--format', 'json']);
      return JSON.parse(retested.stdout).map(({ verdict, retest, location }: any) =>
        verdict === 'cannot_tell' ? `${location}: ${retest.reason}` : verdict,
      );
    };
    expect(await verdicts()).toEqual(expected.map(() => 'still_there'));
    state.lab.fix();
    expect(await verdicts()).toEqual(expected.map(() => 'fixed'));
  }, 90_000);
  return state;
}

describe.skipIf(lacks('php'))("on PHP's interpreters", () => {
  const state = describeLab(phpInterpreters, [
    ...['string', 'number', 'no-match', 'search'].map((name) => `xpath-injection /flawed/xpath-${name}`),
    ...['entity', 'dtd', 'files'].map((name) => `xxe /flawed/xxe-${name}`),
    ...['whole', 'string'].map((name) => `code-injection /flawed/eval-${name}`),
    ...['script', 'renamed-page'].map((name) => `unrestricted-upload /flawed/upload-${name}`),
    'remote-file-inclusion /flawed/include',
  ]);

  test('an upload that runs is critical, and one that is only rendered is high', () => {
    const uploads = state.report.findings.filter(({ check }) => check === 'unrestricted-upload');
    expect(
      uploads.map(({ severity, location }) => `${severity} ${location.split('upload-')[1]}`).sort(),
    ).toEqual(['critical script', 'high renamed-page']);
  });
});

describe('on Node.js', () => {
  const state = describeLab<Interpreters>(nodeInterpreters, [
    ...['query', 'number', 'search', 'door', 'where'].map((name) => `nosql-injection /flawed/nosql-${name}`),
    ...['record', 'no-match'].map((name) => `ldap-injection /flawed/ldap-${name}`),
    ...['whole', 'blind'].map((name) => `code-injection /flawed/eval-${name}`),
    ...['ssrf-shown', 'ssrf-blind', 'ssrf-host', 'include-markup'].map((name) => `ssrf /flawed/${name}`),
    'remote-file-inclusion /flawed/include-markup',
  ]);

  test('no probe gets past a password', () => {
    expect(state.lab.answers).toContain('Try again.');
    expect(state.lab.answers).not.toContain('Bypassed.');
  });
});
