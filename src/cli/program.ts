import { Command, Option } from 'commander';
import { LIMITS, SCAN_DEFAULTS } from '../core/catalogue/limits.js';
import { PRESETS, SCAN_TYPE_IDS } from '../core/catalogue/presets.js';
import { REPORT_FORMATS } from '../core/formats/export/formats.js';
import { VERSION } from '../core/support/version.js';
import type { Flags } from './options.js';

type Action = (operands: string[], flags: Flags) => Promise<number | undefined> | Promise<void>;

/** Declares every command. Their code is loaded only when one runs, which keeps `--help` quick. */
export function createProgram(): Command {
  const program = new Command('parapet')
    .description('Scan systems that you own or are authorised to test, and keep what is found.')
    .version(VERSION)
    .option('--project <name>', 'the project to work in (default: "default")')
    .option('--config <file>', 'read settings from this file instead of ./parapet.yaml')
    .option('--no-color', 'no colours; NO_COLOR does the same')
    .configureHelp({ showGlobalOptions: true })
    .showHelpAfterError('See --help.');

  declareScan(program);
  declareScans(program);
  declareProjects(program);
  declareConfig(program);

  withOutput(
    program.command('report [scan]').description('print a stored scan, by default the latest'),
  ).action(lazy(async () => (await import('./commands/scans.js')).show));
  withFormat(program.command('steps').description('list the steps that a scan can run'))
    .option('--all', 'the whole catalogue, with the steps that this version lacks')
    .action(lazy(async () => (await import('./commands/steps.js')).listSteps));
  withOutput(program.command('demo').description('start a harmless practice site on loopback, and scan it'))
    .option('--serve', 'only serve the site, until Ctrl-C')
    .action(lazy(async () => (await import('./commands/demo.js')).demo));
  withFormat(
    program.command('doctor').description('check this installation, without sending anything'),
  ).action(lazy(async () => (await import('./commands/doctor.js')).doctor));
  program
    .command('run-detached <scan>', { hidden: true })
    .action(lazy(async () => (await import('./detach.js')).runDetached));
  return program;
}

function declareScan(program: Command): void {
  const scan = program
    .command('scan [targets...]')
    .summary('scan URLs, hosts or ranges')
    .description('Scan URLs, hosts, host:port pairs or ranges. With no target, on a terminal, a form opens.')
    .optionsGroup('What to scan:')
    .option('-l, --list <file>', 'read targets from a file, or - for stdin', collect)
    .option('--steps <ids>', 'steps, separated by commas (see "parapet steps")', collect)
    .option('--type <type>', SCAN_TYPE_IDS.join(', '))
    .option('--preset <name>', PRESETS.map(({ id }) => id).join(', '))
    .option('-p, --ports <ports>', 'such as 22,80,8000-8100, or - for all (default: common ports)')
    .option('--scope <entry>', 'also allow this host, *.domain, range or origin', collect)
    .option('--exclude <entry>', 'never contact this host, range, port or path', collect)
    .option('--authorized', 'confirm that you may test the public hosts named')
    .option('-H, --header <header>', "send 'Name: value' to the targets alone", collect)
    .optionsGroup('How to reach it:')
    .option('--login-url <url>', 'sign in through the form on this page')
    .option('--login-user <name>', 'as this user, with the password in PARAPET_LOGIN_PASSWORD')
    .option('--proxy <url>', 'send HTTP through this proxy, such as Burp or ZAP')
    .option('--client-cert <file>', 'present this certificate, in PEM, to the targets')
    .option('--client-key <file>', 'its key, if that is in a file of its own')
    .option('--ca <file>', 'also trust these authorities, in PEM')
    .optionsGroup('What to test with:')
    .option('--openapi <file|url>', 'an OpenAPI, Swagger or HAR description of the target', collect)
    .option('--wordlist <file>', 'paths for content discovery, in place of the built-in ones')
    .option('--templates <dir>', "more signatures, in nuclei's format", collect)
    .option('--js-file <file>', 'a script, or a JSON list of scripts, to analyse', collect)
    .option('--allow-writes', 'also send PUT, PATCH and DELETE')
    .optionsGroup('Limits:')
    .option('--rate <n>', `requests a second to each host (default: ${SCAN_DEFAULTS.rate}; none on loopback)`)
    .option(
      '--connect-rate <n>',
      `port connects a second to each host (default: ${SCAN_DEFAULTS.connectRate}; none on loopback)`,
    )
    .option('--global-rate <n>', 'requests a second to all hosts together')
    .option('--max-time <seconds>', 'stop after this long, and keep what was found')
    .option('--timeout <seconds>', `wait this long for one reply (default: ${SCAN_DEFAULTS.timeoutSeconds})`)
    .option('--depth <n>', `links to follow from the start page (default: ${SCAN_DEFAULTS.depth})`)
    .option('--max-pages <n>', `URLs to request from each origin (default: ${SCAN_DEFAULTS.maxPages})`)
    .option('--no-forms', 'submit no form')
    .optionsGroup('How to run:')
    .option('--resolver <ip[:port]>', "ask this DNS server instead of the system's")
    .option('--offline', 'contact no public source (no step of this version does)')
    .option('--no-browser', 'render no page, even where Chromium is installed')
    .option('--dry-run', 'show the plan, and send nothing')
    .addOption(
      new Option('--detach', 'run in the background, and print the id').conflicts([
        'output',
        'failOn',
        'dryRun',
      ]),
    )
    .optionsGroup('Results:');
  withThreshold(withOutput(scan)).action(lazy(async () => (await import('./commands/scan.js')).scan));
}

function declareScans(program: Command): void {
  const scans = program.command('scans').description('list, show, watch, cancel and delete scans');
  const load = () => import('./commands/scans.js');
  withFormat(scans.command('list', { isDefault: true }).description('list scans, newest first'))
    .option('--all', 'of every project')
    .option('--deleted', 'the deleted ones')
    .action(lazy(async () => (await load()).list));
  withOutput(
    scans.command('show [scan]').description("print a scan's results, by default the latest"),
  ).action(lazy(async () => (await load()).show));
  withThreshold(
    withOutput(scans.command('watch [scan]').description('follow a scan, by default the latest active one')),
  ).action(lazy(async () => (await load()).watch));
  scans
    .command('cancel <scans...>')
    .description('stop scans, and keep what they found')
    .action(lazy(async () => (await load()).cancel));
  scans
    .command('delete <scans...>')
    .description(`hide scans; they are purged after ${LIMITS.daysBeforePurge} days`)
    .option('-y, --yes', 'do not ask')
    .action(lazy(async () => (await load()).remove));
  scans
    .command('restore <scans...>')
    .description('bring back deleted scans')
    .action(lazy(async () => (await load()).restore));
}

function declareProjects(program: Command): void {
  const projects = program
    .command('projects')
    .description('list projects, and set their rules of engagement');
  const load = () => import('./commands/projects.js');
  const withRules = (command: Command): Command =>
    withFormat(command)
      .option('--description <text>', 'what the project is for')
      .option('--allow <entry>', 'scans may reach only these hosts, *.domains, ranges or origins', collect)
      .option('--hours <window>', 'scans may run only then, such as "Mon-Fri 09:00-17:00"', collect)
      .option('--timezone <zone>', 'of the hours (default: UTC)');

  withFormat(projects.command('list', { isDefault: true }).description('list projects')).action(
    lazy(async () => (await load()).list),
  );
  withRules(projects.command('create <name>').description('create a project')).action(
    lazy(async () => (await load()).create),
  );
  withRules(
    projects.command('set [name]').description('change a project; a list that is given replaces the old one'),
  )
    .option('--name <name>', 'rename it')
    .addOption(new Option('--clear-allow', 'remove the allow-list').conflicts('allow'))
    .addOption(new Option('--clear-hours', 'remove the testing hours').conflicts('hours'))
    .action(lazy(async () => (await load()).set));
}

function declareConfig(program: Command): void {
  const config = program.command('config').description('show and change preferences');
  const load = () => import('./commands/config.js');
  withFormat(
    config.command('list', { isDefault: true }).description('every setting, and where its value comes from'),
  ).action(lazy(async () => (await load()).list));
  for (const [usage, description, action] of [
    ['get <key>', 'print one setting', 'get'],
    ['set <key> <values...>', 'save a preference', 'set'],
    ['unset <key>', 'forget a preference', 'unset'],
    ['path', 'print where the preferences are saved', 'path'],
  ] as const) {
    config
      .command(usage)
      .description(description)
      .action(lazy(async () => (await load())[action]));
  }
}

function withFormat(command: Command): Command {
  return command.addOption(new Option('-f, --format <format>', 'how to print it').choices(REPORT_FORMATS));
}

function withOutput(command: Command): Command {
  return withFormat(command).option(
    '-o, --output <file>',
    'also write a file, in the format of its ending',
    collect,
  );
}

function withThreshold(command: Command): Command {
  return command.option('--fail-on <severity>', 'exit with 2 on a finding of this severity or worse');
}

function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

function lazy(load: () => Promise<Action>): (this: Command) => Promise<void> {
  return async function () {
    const flags = this.optsWithGlobals<Flags>();
    if (flags.color === false) process.env.FORCE_COLOR = '0';
    process.exitCode = (await (await load())(this.args, flags)) ?? 0;
  };
}
