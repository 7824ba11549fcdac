import type { Command } from 'commander';
import { FETCHED_FEEDS } from '../../core/shared/catalogue/feeds.js';
import { lazy, withFormat } from './shared.js';

export function declareFeeds(program: Command): void {
  const feeds = program.command('feeds').description('show and renew the data on known vulnerabilities');
  const load = () => import('../commands/feeds.js');
  withFormat(feeds.command('status', { isDefault: true }).description('what is stored, and its age')).action(
    lazy(async () => (await load()).status),
  );
  withFormat(feeds.command('update [feeds...]').description(`for admins: fetch ${FETCHED_FEEDS.join(', ')}`))
    .option('--offline', 'contact only mirrors on private addresses')
    .action(lazy(async () => (await load()).update));
  withFormat(
    feeds
      .command('import <files...>')
      .description("for admins: take the same data, or Recog's fingerprints, from files"),
  ).action(lazy(async () => (await load()).importFiles));
}
