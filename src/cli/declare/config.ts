import type { Command } from 'commander';
import { commandsIn, DEFAULT, withFormat } from './shared.js';

export function declareConfig(program: Command): void {
  const config = program
    .command('config')
    .description("show and change preferences, and for admins the installation's settings");
  const command = commandsIn(config, () => import('../commands/config.js'));
  withFormat(command('list', 'every setting, and where its value comes from', 'list', DEFAULT));
  command('get <key>', 'print one setting', 'get');
  command('set <key> <values...>', 'save a setting', 'set');
  command('unset <key>', 'forget a setting', 'unset');
  command('path', 'print where the preferences are saved', 'path');
}
