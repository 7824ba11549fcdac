import type { Command } from 'commander';
import { ASSET_RISKS, CRITICALITIES } from '../../core/shared/catalogue/assets.js';
import { collect, commandsIn, DEFAULT, withFormat } from './shared.js';

export function declareAssets(program: Command): void {
  const assets = program.command('assets').description('list and add the hosts that a project knows');
  const command = commandsIn(assets, () => import('../commands/assets.js'));

  withFormat(command('list', 'the assets, those most at risk first', 'list', DEFAULT))
    .option('--search <text>', 'in the name, host, address, type or system')
    .option('--tag <tag>', 'only those with this tag')
    .option('--owner <name>', 'only those of this owner')
    .option('--risk <level>', ASSET_RISKS.join(', '))
    .option('--unscanned <days>', 'only those not scanned in so many days');

  withFormat(command('add <target>', 'add one, without contacting it', 'add'))
    .option('--name <name>', 'what to call it')
    .option('--tag <tag>', 'give it this tag', collect)
    .option('--owner <name>', 'who is assigned its new findings')
    .option('--criticality <level>', CRITICALITIES.join(', '));

  command('import <file>', 'add or update those of a CSV or a list of targets', 'importFile').option(
    '--tag <tag>',
    'give each this tag',
    collect,
  );
}
