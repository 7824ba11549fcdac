import type { Command } from 'commander';
import { commandsIn, DEFAULT, withFormat } from './shared.js';

export function declareTrackers(program: Command): void {
  const trackers = program.command('trackers').description('connect the issue trackers that get tickets');
  const command = commandsIn(trackers, () => import('../commands/trackers.js'));

  withFormat(command('list', "the project's trackers", 'list', DEFAULT));
  withFormat(
    command(
      'add <kind> <place>',
      'add github OWNER/REPOSITORY or jira KEY, with the token in PARAPET_TRACKER_TOKEN',
      'add',
    ),
  )
    .option('--url <url>', "the Jira site, or GitHub Enterprise's API")
    .option('--account <address>', 'for Jira Cloud: the e-mail address that the token belongs to')
    .option('--issue-type <name>', 'for Jira (default: Bug)')
    .option('--ca <file>', 'trust this authority, in PEM')
    .option('--name <name>', 'what to call it');
  command('sync <tracker>', 'have the server try failed tickets again, and look for closed ones now', 'sync');
  command('remove <tracker>', 'stop following its tickets, which stay there', 'remove');
}
