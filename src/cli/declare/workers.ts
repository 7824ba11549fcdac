import type { Command } from 'commander';
import { collect, lazy, withFormat } from './shared.js';

export function declareWorkers(program: Command): void {
  const load = () => import('../commands/worker.js');
  program
    .command('worker')
    .summary("run a server's scans on this machine too")
    .description(
      'Take scans from the queue in the PostgreSQL database of PARAPET_DATABASE_URL. ' +
        "PARAPET_SECRET_KEY must hold the server's key for stored credentials.",
    )
    .option(
      '--label <label>',
      'take only the scans of projects with this label; "default" is those without',
      collect,
    )
    .option('--slots <n>', 'scans, or parts of scans, at once (default: twice the processors)')
    .action(lazy(async () => (await load()).worker));
  withFormat(program.command('workers').description('for admins: list the workers')).action(
    lazy(async () => (await load()).list),
  );
}
