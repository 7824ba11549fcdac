import { createHash } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { execa } from 'execa';
import { lacks, programPath } from '../support/programs.js';
import { scratchFolder } from '../support/resources.js';
import { type Application, rounds, watchAll, watchFiles } from './changes.js';
import { LabClient } from './lab-client.js';
import { type PageTypes, under } from './page-types.js';
import { phpServer } from './php/index.js';

const PROGRAM = '/usr/share/dokuwiki';
const DATA_FOLDERS = 'attic cache index locks log media media_attic media_meta meta pages tmp'.split(' ');
const ADMIN = { user: 'admin', password: 'wiki-lab-password' };

/** What views derive from the pages. Drafts lie in the cache, and count. */
const SET_ASIDE = /^(cache\/(?!.*\.draft$)|(index|log|tmp)\/|(media_)?meta\/.*\.(meta|indexed|trimmed)$)/;

/** The editor is left out, since opening it locks the page. */
const PAGE_TYPES: PageTypes = {
  anonymous: [
    ...under(
      '/doku.php?',
      String.raw`id={walls:(start|(walls|stone:coping|private:wages)\d*)} id={unwritten:unwritten\d*}
      id={walls}&do=revisions id={walls}&do=diff id={walls}&do=backlink id={walls}&do=recent
      id={walls}&do=index id={walls}&idx={stone} id={walls}&do=media id={walls}&do=media&image={stone%3Awall.png}
      id={walls}&rev={1} do=search&q={walls:.*}`,
    ),
    '/lib/exe/detail.php?media={stone%3Awall.png}',
  ],
  signedIn: [
    ...under('/doku.php?id={start}&do=', 'profile admin'),
    ...under(
      '/doku.php?id={start}&do=admin&page=',
      'usermanager acl extension config logviewer styling revert popularity',
    ),
  ],
};

export function lacksDokuwiki(): boolean {
  return lacks('php', PROGRAM);
}

/** Debian's DokuWiki, with pages that have a history, images, a closed namespace, and the plain user `member`. */
export async function dokuwiki({ scale = 1 } = {}): Promise<Application> {
  const folder = scratchFolder();
  for (const name of DATA_FOLDERS) mkdirSync(join(folder, name));
  const settings = { savedir: folder, useacl: 1, superuser: '@admin', updatecheck: 0, dnslookups: 0 };
  const hash = createHash('md5').update(ADMIN.password).digest('hex');
  const account = (name: string, groups: string) => `${name}:${hash}:${name}:${name}@lab.test:${groups}\n`;
  const files = {
    'prepend.php': `<?php defined('DOKU_CONF') || define('DOKU_CONF', '${folder}/');`,
    'local.php': `<?php ${Object.entries(settings)
      .map(([name, value]) => `$conf['${name}'] = ${JSON.stringify(value)};`)
      .join(' ')}`,
    'acl.auth.php': '* @ALL 1\n* @user 2\nprivate:* @ALL 0\nprivate:* @user 2\n',
    'users.auth.php': [
      account(ADMIN.user, 'admin,user'),
      ...rounds(scale).map((n) => account(`member${n}`, 'user')),
    ].join(''),
  };
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);

  const prepend = `auto_prepend_file=${folder}/prepend.php`;
  const seed = resolve('tests/labs/php/seed-dokuwiki.php');
  await execa(programPath('php')!, ['-d', prepend, seed, PROGRAM, `${scale}`, ADMIN.user]);
  const { origin, accessLog, watch } = await phpServer(PROGRAM, { settings: [prepend] });

  const [admin, url] = [new LabClient(origin), `${origin}/doku.php?do=login`];
  await admin.open(url, { u: ADMIN.user, p: ADMIN.password });
  return {
    origin,
    login: { url, ...ADMIN },
    admin,
    accessLog,
    pageTypes: PAGE_TYPES,
    watch: watchAll(watchFiles(folder, SET_ASIDE), watch),
  };
}
