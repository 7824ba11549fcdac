import { join, resolve } from 'node:path';
import { execa } from 'execa';
import { scratchFolder } from '../../support/resources.js';
import { sendmail, type Watch, watchAll, watchFiles } from '../changes.js';
import { startGroup } from '../daemons.js';
import { freePort } from '../ports.js';

export interface PhpSite {
  origin: string;
  root: string;
  accessLog: string;
  /** Watches its files and its mail. */
  watch: Watch;
}

interface ServerOptions {
  /** Whether `index.php` answers for paths that are no file. */
  rewrites?: boolean;
  /** Lines of `php.ini`. */
  settings?: string[];
}

/** Serves a copy of an installed application, which can therefore change its own files. */
export async function phpSite(installed: string, options?: ServerOptions): Promise<PhpSite> {
  const root = join(scratchFolder(), 'site');
  await execa('cp', ['--recursive', '--dereference', installed, root]);
  const server = await phpServer(root, options);
  return { ...server, watch: watchAll(watchFiles(root), server.watch) };
}

/** Serves a folder, and watches only the mail. */
export async function phpServer(
  root: string,
  { rewrites, settings = [] }: ServerOptions = {},
): Promise<PhpSite> {
  const [folder, port, mail] = [scratchFolder(), await freePort(), sendmail()];
  const accessLog = join(folder, 'access.log');
  const options = [
    `session.save_path=${folder}`,
    `sendmail_path=${mail.program}`,
    `error_log=${folder}/error.log`,
    'opcache.enable_cli=1',
    'opcache.file_update_protection=0',
    ...settings,
  ].flatMap((option) => ['-d', option]);
  const server = ['-S', `127.0.0.1:${port}`, '-t', root, resolve('tests/labs/php/router.php')];
  await startGroup('php', ['-q', ...options, ...server], port, {
    PHP_CLI_SERVER_WORKERS: '4',
    ACCESS_LOG: accessLog,
    REWRITES: rewrites ? '1' : '',
  });
  return {
    origin: `http://127.0.0.1:${port}`,
    root,
    accessLog,
    watch: mail.watch,
  };
}
