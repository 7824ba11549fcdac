import { TOTP } from 'otpauth';
import stringWidth from 'string-width';
import { describe, expect, test } from 'vitest';
import { greeter, links, site } from '../../labs/servers.js';
import { Cli } from '../../support/cli.js';
import { lacks } from '../../support/programs.js';
import { PASSWORD, testServer } from '../../support/server.js';
import { Terminal } from '../../support/terminal.js';

describe.skipIf(lacks('tmux'))('in a terminal', () => {
  test('the monitor shows findings while the scan runs, and Ctrl-C ends in a summary', async () => {
    const lab = await site({ '/': links('/stalled'), '/stalled': () => undefined });
    const terminal = await Terminal.open(new Cli(), ['scan', lab.origin, '--timeout', '600']);

    await terminal.shows(
      /LOW +Missing Content-Security-Policy[\s\S]*SCANNING[\s\S]*Web Crawling +█+░+ 3\/4 running[\s\S]*requests \(\d+\/s\)/,
    );
    await terminal.press('C-c');
    const screen = await terminal.shows(/exit 130/);
    expect(screen).toMatch(
      /FAILED \(cancelled\)[\s\S]*│ LOW +│ Missing Content-Security-Policy[\s\S]*Not fully tested/,
    );
    expect(screen).not.toContain('SCANNING');
  });

  test('the monitor fits the window as that is resized', async () => {
    const lab = await site({ '/': links('/stalled'), '/stalled': () => undefined });
    const terminal = await Terminal.open(new Cli(), ['scan', lab.origin, '--timeout', '600']);
    await terminal.shows(/Web Crawling +█+░+ 3\/4 running/);

    for (const [columns, rows] of [
      [60, 12],
      [80, 24],
    ]) {
      await terminal.tmux('resize-window', '-x', `${columns}`, '-y', `${rows}`);
      const whole = new RegExp(
        `^╭─{${columns! - 2}}╮\\n│ +SCANNING[^╭]*Web Crawling.* 3/4 running[^╭]*╰─{${columns! - 2}}╯`,
        'm',
      );
      await expect.poll(() => terminal.tmux('capture-pane', '-p'), { timeout: 20_000 }).toMatch(whole);
      expect((await terminal.tmux('capture-pane', '-p')).match(/SCANNING/g)).toHaveLength(1);
    }
    await terminal.press('C-c');
    await terminal.shows(/exit 130/);
  });

  test('a colleague signs in with a code, sees what the tier locks, and watches a scan on the server', async () => {
    const [cli, server, lab] = [new Cli(), await testServer(), await site({ '/': '<p>' })];
    await server.allow(lab.origin);
    const user = await server.user({ tier: 'Starter' });
    const { id, secret } = await user.call('enrolFactor', { password: PASSWORD });
    const { recovery_codes } = await user.call('verifyFactor', { id, code: new TOTP({ secret }).generate() });

    const login = await Terminal.open(cli, ['login', server.url]);
    await login.shows(/Sign in to http[\s\S]*Email:/);
    await login.press(user.email, 'Enter', 'mistyped', 'Enter');
    await login.shows(/Login Failed: Invalid login credentials/);
    await login.press(PASSWORD, 'Enter');
    expect(await login.shows(/Password: +•{21}[\s\S]*Code:/)).not.toContain('horse');
    await login.press(recovery_codes[0]!, 'Enter');
    await login.shows(/Login Successful[\s\S]*exit 0/);

    const scan = await Terminal.open(cli, ['scan']);
    await scan.shows(/\[x\] Web Crawling[\s\S]*\[ \] XSS Scanning +Professional\+ Required/);
    await scan.press(lab.origin, 'Enter');
    await scan.shows(/is queued on http[\s\S]*COMPLETED[\s\S]*Missing Content-Security-Policy[\s\S]*exit 0/);
    expect((await user.call('listScans', {})).total).toBe(1);
  });

  test('with no target, a form asks for one and for the steps', async () => {
    const [cli, lab] = [new Cli(), await greeter('SSH-2.0-OpenSSH_9.6\r\n')];
    const terminal = await Terminal.open(cli, ['scan']);
    await terminal.shows(/Start New Scan[\s\S]*Basic Reconnaissance[\s\S]*\[x\] Port Scanning/);
    await terminal.press('Enter');
    await terminal.shows(/Target Required/);

    await terminal.press(`${lab.endpoint}x`, 'BSpace', 'Down', 'Down', 'Space');
    await terminal.shows(/\[ \] Web Crawling/);
    await terminal.shows(/Space or Enter choose/);
    await terminal.press('Down', 'Down', 'Down', 'Down');
    await terminal.shows(/❯ \[.\][\s\S]*Enter start/);
    await terminal.press('Enter');
    expect(await terminal.shows(/exit 0/)).toMatch(/│ ssh +│ OpenSSH +│ 9\.6/);
    expect((await cli.json(['report'])).scan.steps.map(({ id }: any) => id)).toEqual([
      'port_scan',
      'ssl_analysis',
      'vuln_scan',
    ]);
  });

  test("a narrow table stays whole, a target's text is not obeyed, and NO_COLOR holds", async () => {
    const lab = await site({
      '/': links(`/a?${encodeURIComponent('暗証番号\x1b]2;owned\x07')}=b`),
      '/a': ({ searchParams }) => `<p>${[...searchParams.values()]}`,
    });
    const terminal = await Terminal.open(new Cli(), ['scan', lab.origin], {
      columns: 60,
      env: ['NO_COLOR=1'],
    });
    const screen = await terminal.shows(/exit 0/);

    expect(screen).toContain('暗証番号\\x1b]2;');
    const table = screen
      .slice(screen.lastIndexOf('\nFindings\n'))
      .split('\n')
      .filter((line) => /^[┌│├└]/.test(line));
    expect([...new Set(table.map((line) => stringWidth(line)))]).toEqual([60]);
    expect(await terminal.tmux('display-message', '-p', '#{pane_title}')).not.toContain('owned');
    expect(await terminal.screen('-e')).not.toContain('\x1b[3');
  });

  test('deleting asks first, until told not to', async () => {
    const [cli, lab] = [new Cli(), await site({ '/': 'x' })];
    const [first, second] = [(await cli.scan([lab.origin])).scan.id, (await cli.scan([lab.origin])).scan.id];
    for (const [answer, outcome] of [
      ['n', /Nothing was deleted/],
      ['a', /Scan Deleted/],
    ] as const) {
      const terminal = await Terminal.open(cli, ['scans', 'delete', first]);
      await terminal.shows(/Don't remind me again/);
      await terminal.press(answer, 'Enter');
      await terminal.shows(outcome);
    }
    await (await Terminal.open(cli, ['scans', 'delete', second])).shows(/Scan Deleted/);
    expect(await cli.json(['scans', 'list'])).toEqual([]);
  });
});
