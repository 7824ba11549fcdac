import { describe, expect, test } from 'vitest';
import type { Report } from '../../src/core/shared/contracts/report.js';
import { gitea, lacksGitea } from '../labs/gitea.js';
import { lacksPhpmyadmin, phpmyadmin } from '../labs/phpmyadmin.js';
import { lacksWordpress, wordpress } from '../labs/wordpress.js';
import { Cli } from '../support/cli.js';
import { lacks, programPath } from '../support/programs.js';

const IS_WHOLE = process.env.PARAPET_WHOLE_SCANS === '1';
const BOUNDS = IS_WHOLE ? [] : ['--max-time', 25, '--max-pages', 200];
const timeout = IS_WHOLE ? 4 * 3_600_000 : 180_000;

/**
 * The `entries` are full of actions, and are targets so that even a short scan meets them. Only a user who is signed
 * in gets to the `inside` page. phpMyAdmin offers anyone else nothing but its sign-in.
 */
const APPLICATIONS = [
  {
    name: 'WordPress',
    start: wordpress,
    isMissing: lacksWordpress(),
    entries: ['/wp-admin/edit-comments.php'],
    inside: '/wp-admin/edit-comments.php',
    hasPublicWrites: true,
  },
  {
    name: 'phpMyAdmin',
    start: phpmyadmin,
    isMissing: lacksPhpmyadmin(),
    entries: [
      '/index.php?route=/table/operations&db=shop&table=orders',
      '/index.php?route=/database/structure&db=shop',
    ],
    inside: 'route=/database/structure&db=',
    hasPublicWrites: false,
  },
  {
    name: 'Gitea',
    start: gitea,
    isMissing: lacksGitea(),
    entries: ['/member/payroll/settings', '/keeper/walls/pulls/3/files'],
    inside: '/member/payroll/settings',
    hasPublicWrites: true,
  },
];

function scan(args: string[], env: Record<string, string> = {}): Promise<Report> {
  return new Cli().scan([...args, ...BOUNDS], {
    env: { PARAPET_CHROMIUM: programPath('chromium')!, ...env },
  });
}

function opened(report: Report, page: string): boolean {
  return report.urls.some(({ url, status }) => status === 200 && url.includes(page));
}

for (const { name, start, isMissing, entries, inside, hasPublicWrites } of APPLICATIONS) {
  describe.skipIf(isMissing || lacks('chromium'))(
    `a default scan leaves ${name} as it was`,
    { timeout },
    () => {
      test('signed in as an administrator', async () => {
        const { origin, login, watch } = await start();
        const changes = await watch();
        const report = await scan(
          [origin, ...entries.map((path) => origin + path), '--login-user', login.user],
          {
            PARAPET_LOGIN_PASSWORD: login.password,
          },
        );

        expect(opened(report, inside)).toBe(true);
        expect(await changes()).toEqual([]);
        expect(report.cleanup).toEqual([]);
        expect(report.withheld).not.toEqual([]);
      });

      test('signed out', async () => {
        const { origin, watch } = await start();
        const changes = await watch();
        const report = await scan([origin]);

        expect([opened(report, origin), opened(report, inside)]).toEqual([true, false]);
        expect(await changes()).toEqual([]);
        expect(report.cleanup).toEqual([]);
        if (hasPublicWrites) expect(report.withheld).not.toEqual([]);
      });
    },
  );
}
