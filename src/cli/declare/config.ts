import type { Command } from 'commander';
import { lazy, withFormat } from './shared.js';

export function declareConfig(program: Command): void {
  const config = program
    .command('config')
    .description("show and change preferences, and for admins the installation's settings");
  const load = () => import('../commands/config.js');
  withFormat(
    config.command('list', { isDefault: true }).description('every setting, and where its value comes from'),
  ).action(lazy(async () => (await load()).list));
  for (const [usage, description, action] of [
    ['get <key>', 'print one setting', 'get'],
    ['set <key> <values...>', 'save a setting', 'set'],
    ['unset <key>', 'forget a setting', 'unset'],
    ['path', 'print where the preferences are saved', 'path'],
  ] as const) {
    config
      .command(usage)
      .description(description)
      .action(lazy(async () => (await load())[action]));
  }
}
