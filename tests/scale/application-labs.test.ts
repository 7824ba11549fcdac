import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import type { Application } from '../labs/changes.js';
import { dokuwiki, lacksDokuwiki } from '../labs/dokuwiki.js';
import { gitea, lacksGitea } from '../labs/gitea.js';
import { jupyterlab, lacksJupyterlab } from '../labs/jupyterlab.js';
import { LabClient } from '../labs/lab-client.js';
import { exampleOf, pageTypesReached } from '../labs/page-types.js';
import { lacksPhpmyadmin, phpmyadmin } from '../labs/phpmyadmin.js';
import { lacksVerdaccio, verdaccio } from '../labs/verdaccio.js';
import { lacksWordpress, wordpress } from '../labs/wordpress.js';

const lines = (...patterns: RegExp[]) =>
  expect.arrayContaining(patterns.map((pattern) => expect.stringMatching(pattern)));

/** Each page type must exist, and be told from the others. */
async function readEveryPageType({ admin, accessLog, pageTypes }: Application): Promise<void> {
  const missed = () => pageTypesReached(pageTypes, readFileSync(accessLog, 'utf8'), true).missed;
  expect(missed()).not.toEqual([]);
  for (const type of [...pageTypes.anonymous, ...pageTypes.signedIn]) await admin.open(exampleOf(type));
  await expect.poll(missed, { timeout: 10_000 }).toEqual([]);
}

describe('a lab is silent about reading, and shows a change even after it was undone', () => {
  test.skipIf(lacksWordpress())('WordPress', async () => {
    const lab = await wordpress();
    const { origin, login, admin } = lab;
    const changes = await lab.watch();
    await readEveryPageType(lab);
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
    const lab = await phpmyadmin();
    const { admin } = lab;
    const changes = await lab.watch();
    await readEveryPageType(lab);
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

  test.skipIf(lacksDokuwiki())('DokuWiki', async () => {
    const lab = await dokuwiki({ scale: 2 });
    const changes = await lab.watch();
    await readEveryPageType(lab);
    expect(await lab.admin.open('/doku.php?id=private:wages2')).toContain('For members only');
    expect(await changes()).toEqual([]);

    const sectok = await lab.admin.field('/doku.php?id=walls&do=edit', 'sectok');
    expect(await changes()).toEqual(lines(/^file added: locks\//));
    await lab.admin.open('/doku.php?id=gates', { sectok, do: 'save', wikitext: 'Gates' });
    expect(await changes()).toEqual(lines(/^file added: pages\/gates\.txt/));
  });

  test.skipIf(lacksVerdaccio())('Verdaccio', async () => {
    const lab = await verdaccio();
    const changes = await lab.watch();
    await readEveryPageType(lab);
    expect(await new LabClient(lab.origin).open('/-/verdaccio/data/packages')).not.toContain('payroll');
    expect(await changes()).toEqual([]);

    const authorization = `Basic ${btoa(`${lab.login.user}:${lab.login.password}`)}`;
    await fetch(`${lab.origin}/walls/-rev/1`, { method: 'DELETE', headers: { authorization } });
    expect(await changes()).toEqual(lines(/^file removed: storage\/walls\//));
  });

  test.skipIf(lacksJupyterlab())('JupyterLab', async () => {
    const lab = await jupyterlab();
    const changes = await lab.watch();
    await readEveryPageType(lab);
    expect(await changes()).toEqual([]);

    const cookie = await lab.admin.cookies.getCookieString(lab.origin);
    const headers = { cookie, 'x-xsrftoken': /_xsrf=([^;]+)/.exec(cookie)![1]! };
    for (const path of ['contents', 'terminals'])
      await fetch(`${lab.origin}/api/${path}`, { method: 'POST', headers, body: '{}' });
    expect(await changes()).toEqual(lines(/^file added: work\/untitled/, /^process added: terminals 1/));
  });

  test.skipIf(lacksGitea())('Gitea', async () => {
    const lab = await gitea();
    const { origin, login, admin } = lab;
    const changes = await lab.watch();
    await readEveryPageType(lab);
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
