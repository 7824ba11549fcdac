import { describe, expect, test } from 'vitest';
import { gitea, lacksGitea } from '../labs/gitea.js';
import { LabClient } from '../labs/lab-client.js';
import { lacksPhpmyadmin, phpmyadmin } from '../labs/phpmyadmin.js';
import { lacksWordpress, wordpress } from '../labs/wordpress.js';

const lines = (...patterns: RegExp[]) =>
  expect.arrayContaining(patterns.map((pattern) => expect.stringMatching(pattern)));

describe('a lab is silent about reading, and shows a change even after it was undone', () => {
  test.skipIf(lacksWordpress())('WordPress', async () => {
    const { origin, login, admin, watch } = await wordpress();
    const changes = await watch();
    const client = new LabClient(origin);
    await client.open(login.url, { log: login.user, pwd: login.password });
    expect(await client.open('/wp-admin/edit-comments.php')).toContain('Pending comment');
    await client.open('/wp-admin/options-permalink.php');
    const editor = '/wp-admin/theme-editor.php';
    const nonce = await admin.field(editor, 'nonce');
    expect(await changes()).toEqual([]);

    async function switchPlugin(action: string) {
      const link = new RegExp(`plugins.php\\?action=${action}&amp;plugin=inactive[^"]+`);
      await admin.open(
        `/wp-admin/${link.exec(await admin.open('/wp-admin/plugins.php'))![0].replaceAll('&amp;', '&')}`,
      );
    }
    const row = /^row changed: wordpress.wp_options \d+: option_value a:1:.* -> a:2:.*inactive\.php/;
    await switchPlugin('activate');
    expect(await changes()).toEqual(lines(row));
    await switchPlugin('deactivate');
    expect(await changes()).not.toEqual(lines(row));
    expect(await changes()).toEqual(lines(/^statement: UPDATE .*inactive\.php.*active_plugins/));

    await admin.open(editor, {
      nonce,
      action: 'update',
      theme: 'twentytwentyone',
      file: 'style.css',
      newcontent: 'gone',
    });
    await new LabClient(origin).open('/wp-comments-post.php', {
      comment_post_ID: '1',
      author: 'Guest',
      email: 'guest@lab.test',
      comment: 'Hello',
    });
    expect(await changes()).toEqual(
      lines(
        /^file changed: .*style\.css: bytes \d+ -> 4,/,
        /^row added: wordpress.wp_comments .*Hello/,
        /^mail: .*admin@lab\.test/,
      ),
    );
  });

  test.skipIf(lacksPhpmyadmin())('phpMyAdmin', async () => {
    const { admin, watch } = await phpmyadmin();
    const changes = await watch();
    expect(await admin.open('/index.php?route=/sql&db=payroll&table=salaries')).toContain('Roofer');
    expect(await changes()).toEqual([]);

    const token = await admin.field('/', 'token');
    const run = (sql_query: string) =>
      admin.open('/index.php?route=/import', { token, db: 'payroll', sql_query });
    await run('update salaries set amount = 1 where id = 2');
    expect(await changes()).toContain('row changed: payroll.salaries 2: amount 3100 -> 1');
    await run('update salaries\nset amount = 3100 where id = 2');
    expect(await changes()).toEqual([
      'statement: update salaries set amount = 1 where id = 2',
      'statement: update salaries set amount = 3100 where id = 2',
    ]);
  });

  test.skipIf(lacksGitea())('Gitea', async () => {
    const { origin, login, admin, watch } = await gitea();
    const changes = await watch();
    const client = new LabClient(origin);
    await client.open(login.url, { user_name: login.user, password: login.password });
    for (const page of ['/member/payroll', '/keeper/walls/issues/1', '/keeper/walls/pulls/3/files'])
      await client.open(page);
    expect(await changes()).toEqual([]);

    const settings = '/member/payroll/settings';
    const _csrf = await admin.field(settings, '_csrf');
    const toggle = () => admin.open(settings, { _csrf, action: 'visibility' });
    const row = /^row changed: repository \d+: is_private 1 -> 0/;
    await toggle();
    expect(await changes()).toEqual(lines(row, /^file added: .*payroll\.git\/git-daemon-export-ok/));
    await toggle();
    expect(await changes()).not.toEqual(lines(row));
    expect(await changes()).toEqual(lines(/^statement: UPDATE `repository` SET `is_private`/));

    await admin.open('/keeper/walls/issues/1/comments', { _csrf, content: 'Fixed.' });
    expect(await changes()).toEqual(lines(/^mail: .*member@lab\.test/));
  });
});
