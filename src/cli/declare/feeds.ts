import type { Command } from 'commander';
import { FETCHED_FEEDS } from '../../core/shared/catalogue/feeds.js';
import { commandsIn, DEFAULT, withFormat } from './shared.js';

export function declareFeeds(program: Command): void {
  const feeds = program.command('feeds').description('show and renew the data on known vulnerabilities');
  const command = commandsIn(feeds, () => import('../commands/feeds.js'));
  withFormat(command('status', 'what is stored, and its age', 'status', DEFAULT));
  withFormat(command('update [feeds...]', `for admins: fetch ${FETCHED_FEEDS.join(', ')}`, 'update')).option(
    '--offline',
    'contact only mirrors on private addresses',
  );
  withFormat(
    command(
      'import <files...>',
      "for admins: take the same data, or Recog's fingerprints, from files, and templates from an archive or folder",
      'importFiles',
    ),
  );
  withFormat(command('skipped', 'the templates that are never run, and why', 'skipped'));
}
