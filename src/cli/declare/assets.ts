import type { Command } from 'commander';
import { ASSET_RISKS, CRITICALITIES } from '../../core/shared/catalogue/assets.js';
import { collect, lazy, withFormat } from './shared.js';

export function declareAssets(program: Command): void {
  const assets = program.command('assets').description('list and add the hosts that a project knows');
  const load = () => import('../commands/assets.js');

  withFormat(assets.command('list', { isDefault: true }).description('the assets, those most at risk first'))
    .option('--search <text>', 'in the name, host, address, type or system')
    .option('--tag <tag>', 'only those with this tag')
    .option('--owner <name>', 'only those of this owner')
    .option('--risk <level>', ASSET_RISKS.join(', '))
    .option('--unscanned <days>', 'only those not scanned in so many days')
    .action(lazy(async () => (await load()).list));

  withFormat(assets.command('add <target>').description('add one, without contacting it'))
    .option('--name <name>', 'what to call it')
    .option('--tag <tag>', 'give it this tag', collect)
    .option('--owner <name>', 'who is assigned its new findings')
    .option('--criticality <level>', CRITICALITIES.join(', '))
    .action(lazy(async () => (await load()).add));

  assets
    .command('import <file>')
    .description('add or update those of a CSV or a list of targets')
    .option('--tag <tag>', 'give each this tag', collect)
    .action(lazy(async () => (await load()).importFile));
}
