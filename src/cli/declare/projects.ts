import { type Command, Option } from 'commander';
import { collect, commandsIn, DEFAULT, withEngagement, withFormat } from './shared.js';

export function declareProjects(program: Command): void {
  const projects = program
    .command('projects')
    .description('list projects, and set their rules of engagement');
  const command = commandsIn(projects, () => import('../commands/projects.js'));
  const withRules = (command: Command): Command =>
    withEngagement(withFormat(command))
      .option('--due <severity=days>', 'days to fix a finding in, such as high=14 or low=none', collect)
      .option('--members <emails>', 'for admins: who shares it with its owner; empty for nobody', collect)
      .option('--description <text>', 'what the project is for')
      .option('--allow <entry>', 'scans may reach only these hosts, *.domains, ranges or origins', collect)
      .option('--hours <window>', 'scans may run only then, such as "Mon-Fri 09:00-17:00"', collect)
      .option('--worker <label>', 'only workers with this label scan it; "default" for the others')
      .option('--timezone <zone>', 'of the hours (default: UTC)');

  withFormat(command('list', 'list projects', 'list', DEFAULT)).option(
    '--all',
    "for moderators and admins: everyone's",
  );
  withRules(command('create <name>', 'create a project', 'create'));
  withRules(command('set [name]', 'change a project; a list that is given replaces the old one', 'set'))
    .option('--name <name>', 'rename it')
    .addOption(new Option('--clear-allow', 'remove the allow-list').conflicts('allow'))
    .addOption(new Option('--clear-hours', 'remove the testing hours').conflicts('hours'));
  command(
    'export [name]',
    'write all its results, history and attachments into a ZIP',
    'exportAll',
  ).requiredOption('-o, --output <file>', 'the file to write');
  command('purge <name>', 'erase it with all that it holds, for good', 'purge').option(
    '-y, --yes',
    'do not ask',
  );
}
