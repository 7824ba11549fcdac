import type { Command } from 'commander';
import { DEFAULT_SERVER } from '../../core/shared/catalogue/limits.js';
import { collect, lazy, withCallback } from './shared.js';

export function declareDashboard(program: Command): void {
  const dashboard = program
    .command('dashboard')
    .summary('serve the dashboard and the API')
    .description('Serve the dashboard and the API on the data folder, and run the scans that users queue.')
    .option('--host <address>', `listen on this address (default: ${DEFAULT_SERVER.host})`)
    .option('--port <n>', `and this port; 0 takes a free one (default: ${DEFAULT_SERVER.port})`)
    .option('--no-open', 'open no browser')
    .option('--no-link', 'print no sign-in link, as where the output is logged')
    .option('--demo', 'begin with a scan of the practice site')
    .optionsGroup('For a team:')
    .option('--url <url>', 'where users reach it, for links and the Host check')
    .option('--allow-host <name>', 'also answer to this name', collect)
    .option('--tls-cert <file>', 'serve HTTPS with this certificate, in PEM')
    .option('--tls-key <file>', 'its key, if that is in a file of its own')
    .option('--trust-proxy <address>', 'believe the X-Forwarded headers of this address or range', collect)
    .option('--no-scans', 'leave the scans to workers, on PostgreSQL')
    .option('--log-level <level>', 'debug, info, warn, error or silent (default: info; warn on a terminal)')
    .optionsGroup('For all its scans:');
  withCallback(dashboard).action(lazy(async () => (await import('../commands/dashboard.js')).dashboard));
}
