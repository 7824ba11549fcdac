import type { Command } from 'commander';
import { commandsIn, withFormat } from './shared.js';

export function declareBackup(program: Command): void {
  const command = commandsIn(program, () => import('../commands/backup.js'));
  withFormat(command('backup <file>', 'write all data into one file, also while running', 'backup'))
    .option('--no-key', 'leave out the key to the stored credentials')
    .option('--force', 'replace the file if it exists');
  withFormat(command('restore <file>', 'put a backup in place of all data', 'restore')).option(
    '--force',
    'go on although there is data; it is backed up first',
  );
}
