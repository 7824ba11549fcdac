import { type Command, Option } from 'commander';
import { SCAN_TYPE_IDS } from '../../core/shared/catalogue/presets.js';
import { collect, commandsIn, DEFAULT, withFormat, withSignIn } from './shared.js';

export function declareProfiles(program: Command): void {
  const profiles = program.command('profiles').description('save scan options and credentials under a name');
  const command = commandsIn(profiles, () => import('../commands/profiles.js'));

  withFormat(command('list', "the project's profiles", 'list', DEFAULT));
  const save = withFormat(command('save <name>', 'make a profile, or replace its options with these', 'save'))
    .optionsGroup('As in "parapet scan":')
    .option('--steps <ids>', 'steps, separated by commas', collect)
    .option('--type <type>', SCAN_TYPE_IDS.join(', '))
    .option('--skip-check <id>', 'do not run this check', collect)
    .option('-p, --ports <ports>', 'such as 22,80,8000-8100')
    .option('--exclude <entry>', 'never contact this host, range, port or path', collect)
    .option('--all-templates', "run all the feed's templates")
    .option('--submit <pattern>', 'send the POSTs and action links of this path', collect)
    .option('--allow-writes', 'send them everywhere')
    .option('--no-forms', 'send no form at all')
    .option('--rate <n>', 'requests a second to each host')
    .option('--concurrency <n>', 'requests in flight to each host, at most')
    .option('--max-time <seconds>', 'stop after this long')
    .option('--depth <n>', 'links to follow from the start page')
    .option('--max-pages <n>', 'URLs to request from each origin')
    .option('--offline', 'contact no public source')
    .option('--no-browser', 'render no page')
    .optionsGroup('Credentials (stored ones stay, unless you give others):')
    .option('--origin <url>', 'the one site that they are for')
    .addOption(new Option('--remove-credentials', 'erase the stored ones').conflicts('origin'));
  withSignIn(save);
  command('remove <name>', 'remove one that no schedule uses', 'remove');
}

export function declareSchedules(program: Command): void {
  const schedules = program.command('schedules').description('have a server repeat scans');
  const command = commandsIn(schedules, () => import('../commands/schedules.js'));
  const withFields = (one: Command): Command =>
    withFormat(one)
      .option('--timezone <zone>', 'such as Europe/Berlin (default: UTC)')
      .option('--tag <tag>', 'also scan the assets that have this tag when it runs', collect)
      .option('--profile <name>', 'with the options and credentials of this profile; "" for none')
      .option('--hours <window>', 'run only within these, such as "Mon-Fri 22:00-06:00"', collect)
      .option('--authorized', 'confirm that you may test the public hosts that it covers');
  const cron = ['--cron <expression>', 'five fields, such as "0 2 * * 1"'] as const;

  withFormat(command('list', "the project's schedules", 'list', DEFAULT));
  withFields(
    command('add <name> [targets...]', 'add one, which runs in your name', 'add').requiredOption(...cron),
  );
  withFields(
    command('set <schedule> [targets...]', 'change what is given, and take it over', 'set').option(...cron),
  ).option('--name <name>', 'rename it');
  withFormat(command('pause <schedule>', 'start no more runs', 'pause'));
  withFormat(command('resume <schedule>', 'start runs again', 'resume'));
  withFormat(command('run <schedule>', 'make its next run due now', 'run'));
  command('remove <schedule>', 'remove one; its scans stay', 'remove');
}
