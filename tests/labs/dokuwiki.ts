import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from '../support/resources.js';
import { start } from './daemons.js';
import { freePort } from './ports.js';

const PROGRAM = '/usr/share/dokuwiki';
const DATA_FOLDERS = 'attic cache index locks log media media_attic media_meta meta pages tmp'.split(' ');

export const WIKI_USER = { user: 'tester', password: 'wiki-lab-password' };

export function hasDokuwiki(): boolean {
  return existsSync(join(PROGRAM, 'doku.php'));
}

/** Debian's DokuWiki on PHP's own server, with settings and pages in a scratch folder. Gives its origin. */
export async function dokuwiki(): Promise<string> {
  const [folder, port] = [scratchFolder(), await freePort()];
  for (const name of DATA_FOLDERS) mkdirSync(join(folder, name));
  const settings = { savedir: folder, useacl: 1, updatecheck: 0, dnslookups: 0 };
  const files = {
    'prepend.php': `<?php define('DOKU_CONF', '${folder}/');`,
    'local.php': `<?php ${Object.entries(settings)
      .map(([name, value]) => `$conf['${name}'] = ${JSON.stringify(value)};`)
      .join(' ')}`,
    'acl.auth.php': '* @ALL 1\n* @user 2\n',
    'users.auth.php': `${WIKI_USER.user}:${createHash('md5').update(WIKI_USER.password).digest('hex')}:Tester:tester@lab.test:user\n`,
    'pages/start.txt': '====== Start ======\nA test page about [[walls]].',
    'pages/walls.txt': '====== Walls ======\nWalls have parapets.',
  };
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);

  const options = [
    `auto_prepend_file=${folder}/prepend.php`,
    `session.save_path=${folder}/tmp`,
    'sendmail_path=true',
    'opcache.enable_cli=1',
  ];
  await start(
    'php',
    ['-q', ...options.flatMap((option) => ['-d', option]), '-S', `127.0.0.1:${port}`, '-t', PROGRAM],
    port,
  );
  return `http://127.0.0.1:${port}`;
}
