import type { Command } from 'commander';
import { CONNECTOR } from '../../core/shared/catalogue/monitoring.js';
import { lazy } from './shared.js';

export function declareConnector(program: Command): void {
  const { least, usual, most } = CONNECTOR.interval;
  program
    .command('connector')
    .summary("report this machine's load to a server")
    .description(
      "Report this machine's CPU, memory, disk, traffic, uptime, system and logged-in users to a server. " +
        'It opens no port and takes no commands.',
    )
    .option('--enrol <token>', 'the first time: the token from the dashboard, with --server')
    .option('--interval <seconds>', `between reports, from ${least} to ${most} (default: ${usual})`)
    .option('--once', 'report once, and exit')
    .action(lazy(async () => (await import('../commands/connector.js')).connector));
}
