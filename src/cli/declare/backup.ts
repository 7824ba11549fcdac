import type { Command } from 'commander';
import { lazy, withFormat } from './shared.js';

export function declareBackup(program: Command): void {
  const load = () => import('../commands/backup.js');
  withFormat(program.command('backup <file>').description('write all data into one file, also while running'))
    .option('--no-key', 'leave out the key to the stored credentials')
    .option('--force', 'replace the file if it exists')
    .action(lazy(async () => (await load()).backup));
  withFormat(program.command('restore <file>').description('put a backup in place of all data'))
    .option('--force', 'go on although there is data; it is backed up first')
    .action(lazy(async () => (await load()).restore));
}
