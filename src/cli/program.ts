import { Command, InvalidArgumentError, Option } from 'commander';
import { LIMITS, SCAN_DEFAULTS } from '../core/catalogue/limits.js';
import { PRESETS, SCAN_TYPE_IDS } from '../core/catalogue/presets.js';
import { findFormat, LISTING_FORMATS, REPORT_FORMATS } from '../core/formats/export/formats.js';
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
  declareFindings(program);
  declareRetest(program);
  declareReport(program);
  declareImport(program);
  declareProjects(program);
  declareConfig(program);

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
    .optionsGroup('How to reach it:');
  withCredentials(scan)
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
    .option('--offline', 'contact no public source, such as a hosted language model')
    .option('--no-browser', 'render no page, even where Chromium is installed')
    .option('--dry-run', 'show the plan, and send nothing')
    .addOption(detachOption())
    .optionsGroup('In a pipeline:')
    .option('--wait <seconds>', 'first wait this long for the targets to answer')
    .option('--asset <name>', 'stands for the host and port, so that findings stay the same when they change')
    .option('--ephemeral', "add nothing to the project's findings, and close none");
  withGate(scan).optionsGroup('Results:');
  withLog(withOutput(scan)).action(lazy(async () => (await import('./commands/scan.js')).scan));
}

function declareScans(program: Command): void {
  const scans = program.command('scans').description('list, show, compare, watch, resume and delete scans');
  const load = () => import('./commands/scans.js');
  withFormat(scans.command('list', { isDefault: true }).description('list scans, newest first'))
    .option('--all', 'of every project')
    .option('--deleted', 'the deleted ones')
    .action(lazy(async () => (await load()).list));
  withGate(
    withLog(
      withOutput(scans.command('show [scan]').description("print a scan's results, by default the latest")),
    ),
  ).action(lazy(async () => (await import('./commands/report.js')).showScan));
  withGate(
    withLog(
      withOutput(
        scans.command('watch [scan]').description('follow a scan, by default the latest active one'),
      ),
    ),
  ).action(lazy(async () => (await load()).watch));
  withFormat(
    scans
      .command('diff [first] [second]')
      .description('what changed between two scans; by default, the latest and the one before it'),
  ).action(lazy(async () => (await load()).diff));

  const reopening = (command: Command): Command =>
    withGate(withLog(withOutput(withCredentials(command))))
      .option('--max-time <seconds>', 'stop after this long, and keep what was found')
      .addOption(detachOption());
  reopening(
    scans
      .command('resume [scan]')
      .description('go on with a scan that stopped early, by default the latest such'),
  ).action(lazy(async () => (await import('./commands/reopen.js')).resume));
  reopening(
    scans.command('add-steps <scan> [steps...]').description('run further steps as part of a finished scan'),
  )
    .option('--steps <ids>', 'the steps, separated by commas', collect)
    .action(lazy(async () => (await import('./commands/reopen.js')).addSteps));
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

function declareFindings(program: Command): void {
  const findings = program.command('findings').description('list, show, triage and add findings');
  const load = () => import('./commands/findings.js');
  const attachment = ['--attach <file>', 'keep this file with the finding, such as a screenshot'] as const;

  withFormat(
    findings
      .command('list', { isDefault: true })
      .description("list the project's findings, the open ones first"),
  )
    .option('--status <statuses>', 'open, investigating, resolved, false_positive, accepted', collect)
    .option('--severity <severities>', 'critical, high, medium, low, info', collect)
    .option('--assignee <name>', 'assigned to this person')
    .option('--check <id>', 'of this check')
    .option('--source <name>', 'seen by parapet, by this tool, or manual')
    .option('--host <name>', 'on this host or asset')
    .option('--search <text>', 'with this in the title or the location')
    .option('--overdue', 'past their due date')
    .option('--limit <n>', 'at most this many')
    .action(lazy(async () => (await load()).list));
  withFormat(findings.command('show <finding>').description('print a finding with its proof and its history'))
    .option('--save-attachments <folder>', 'also write its attachments there')
    .action(lazy(async () => (await load()).show));
  withFormat(
    findings.command('set <findings...>').description('triage findings; no rescan or import undoes it'),
  )
    .option('--status <status>', 'open, investigating, resolved, false_positive or accepted')
    .option('--until <date>', 'the last day of an acceptance, as YYYY-MM-DD')
    .option('--severity <severity>', 'another severity, or "reported" for the original one')
    .option('--reason <text>', 'why; needed for a severity')
    .option('--assignee <name>', 'who is to fix it')
    .addOption(new Option('--unassign', 'remove the assignee').conflicts('assignee'))
    .option('--note <text>', 'add a note')
    .option(...attachment, collect)
    .action(lazy(async () => (await load()).set));
  withFormat(findings.command('add').description('record a finding that was made by hand'))
    .requiredOption('--title <text>', 'what the flaw is')
    .requiredOption('--severity <severity>', 'critical, high, medium, low or info')
    .requiredOption('--location <place>', 'a URL, host:port or file')
    .option('--parameter <name>', 'the input that it concerns')
    .option('--description <text>', 'what it lets an attacker do')
    .option('--evidence <text>', 'how it was shown')
    .option('--remediation <text>', 'how to fix it')
    .option('--confidence <level>', 'confirmed (the default), likely or possible')
    .option('--cwe <ids>', 'such as 639', collect)
    .option('--cve <ids>', 'such as CVE-2021-44228', collect)
    .option('--cvss <score>', 'from 0 to 10')
    .option(...attachment, collect)
    .action(lazy(async () => (await load()).add));
}

function declareRetest(program: Command): void {
  const retest = program
    .command('retest [findings...]')
    .summary('test findings again')
    .description(
      'Run the checks of findings again. Exits with 0 if all are fixed, 2 if one is still there, 3 if it cannot tell.',
    )
    .option('--scan <id>', 'all that this scan found')
    .option('--all', "all of the project's open findings, and those resolved by hand");
  withLog(withOutput(withCredentials(retest))).action(
    lazy(async () => (await import('./commands/retest.js')).retest),
  );
}

function declareReport(program: Command): void {
  const report = program
    .command('report [scan]')
    .description("report on a scan, or with none on the project's current findings")
    .option('--all', "in a project's report, also fixed findings and false positives");
  withGate(withLog(withOutput(withEngagement(report)))).action(
    lazy(async () => (await import('./commands/report.js')).report),
  );
}

function declareImport(program: Command): void {
  const command = program
    .command('import <files...>')
    .summary("add other tools' results to the project")
    .description(
      'Add the results of nmap, nuclei, ZAP, Burp, Nessus, OpenVAS, Trivy, Parapet or any tool that writes SARIF. ' +
        'The format is told from the content; - is stdin. Either every file is imported, or none.',
    )
    .option('--complete', "close the tool's earlier findings that are missing, on the hosts that it scanned");
  withGate(withOutput(command)).action(
    lazy(async () => (await import('./commands/import.js')).importResults),
  );
}

function declareProjects(program: Command): void {
  const projects = program
    .command('projects')
    .description('list projects, and set their rules of engagement');
  const load = () => import('./commands/projects.js');
  const withRules = (command: Command): Command =>
    withEngagement(withFormat(command))
      .option('--due <severity=days>', 'days to fix a finding in, such as high=14 or low=none', collect)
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
  return command.addOption(new Option('-f, --format <format>', 'how to print it').choices(LISTING_FORMATS));
}

function withOutput(command: Command): Command {
  return command
    .option('-f, --format <format>', `how to print it: ${REPORT_FORMATS.join(', ')}`, reportFormat)
    .option(
      '-o, --output <file>',
      'also write a file, in the format of its ending, or into a folder',
      collect,
    );
}

function reportFormat(name: string): string {
  const format = findFormat(name);
  if (!format) throw new InvalidArgumentError(`Allowed choices are ${REPORT_FORMATS.join(', ')}.`);
  return format;
}

function withGate(command: Command): Command {
  return command
    .option('--fail-on <severity>', 'exit with 2 on a finding of this severity or worse')
    .option('--fail-on-possible', 'also on those that rest on a version number alone')
    .option('--baseline <report.json>', 'compare with this report, and fail only on what is new');
}

function withLog(command: Command): Command {
  return command.option(
    '--log <file>',
    'also write what was contacted and refused (.csv, .json, .jsonl or text)',
  );
}

function withCredentials(command: Command): Command {
  return command
    .option('-H, --header <header>', "send 'Name: value' to the targets alone", collect)
    .option('--login-url <url>', 'sign in through the form on this page')
    .option('--login-user <name>', 'as this user, with the password in PARAPET_LOGIN_PASSWORD')
    .option('--proxy <url>', 'send HTTP through this proxy, such as Burp or ZAP')
    .option('--client-cert <file>', 'present this certificate, in PEM, to the targets')
    .option('--client-key <file>', 'its key, if that is in a file of its own');
}

function withEngagement(command: Command): Command {
  return command
    .option('--client <name>', 'for reports: whom they are for')
    .option('--tester <name>', 'who did the testing')
    .option('--start <date>', 'when it began, as YYYY-MM-DD')
    .option('--end <date>', 'when it ended')
    .option('--logo <file>', 'a PNG or JPEG image');
}

function detachOption(): Option {
  return new Option('--detach', 'run in the background, and print the id').conflicts([
    'output',
    'log',
    'failOn',
    'baseline',
    'dryRun',
  ]);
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
