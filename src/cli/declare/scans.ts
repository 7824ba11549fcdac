import type { Command } from 'commander';
import { LIMITS, SCAN_DEFAULTS } from '../../core/shared/catalogue/limits.js';
import { PLACE_STATUS_IDS } from '../../core/shared/catalogue/place-statuses.js';
import { PRESETS, SCAN_TYPE_IDS } from '../../core/shared/catalogue/presets.js';
import {
  collect,
  commandsIn,
  DEFAULT,
  detachOption,
  lazy,
  withCredentials,
  withFormat,
  withGate,
  withHar,
  withLog,
  withOutput,
} from './shared.js';

export function declareScan(program: Command): void {
  const scan = program
    .command('scan [targets...]')
    .summary('scan URLs, hosts, ranges or apps')
    .description(
      'Scan URLs, hosts, host:port pairs, ranges, or APK and IPA files. With no target, on a terminal, a form opens.',
    )
    .optionsGroup('What to scan:')
    .option('-l, --list <file>', 'read targets from a file, or - for stdin', collect)
    .option('--subdomains <file>', 'names, or words, for subdomain_scan to try')
    .option('--steps <ids>', 'steps, separated by commas (see "parapet steps")', collect)
    .option('--type <type>', SCAN_TYPE_IDS.join(', '))
    .option('--preset <name>', PRESETS.map(({ id }) => id).join(', '))
    .option('--profile <name>', 'take what is not given, and the credentials, from this saved profile')
    .option('--skip-check <id>', 'do not run this check, such as sql-injection', collect)
    .option('-p, --ports <ports>', 'such as 22,80,8000-8100, or - for all (default: common ports)')
    .option('--scope <entry>', 'also allow this host, *.domain, range or origin', collect)
    .option('--exclude <entry>', 'never contact this host, range, port or path', collect)
    .option('--authorized', 'confirm that you may test the public hosts named')
    .optionsGroup('How to reach it:');
  withCredentials(scan)
    .option('--ca <file>', 'also trust these authorities, in PEM')
    .optionsGroup('What to test with:')
    .option('--openapi <file|url>', 'an OpenAPI description, Postman collection or HAR recording', collect)
    .option('--api-value <name=value>', 'a real value for a parameter, such as orders.id=17', collect)
    .option('--wordlist <file>', 'paths for content discovery, in place of the built-in ones')
    .option('--templates <dir>', "more signatures, in nuclei's format", collect)
    .option('--all-templates', "run all the feed's templates, not only those of detected products")
    .option('--js-file <file>', 'a script, or a JSON list of scripts, to analyse', collect)
    .optionsGroup('What it may change (by default, nothing):')
    .option('--submit <pattern>', 'send the POSTs and action links of this path, such as /contact', collect)
    .option('--allow-writes', 'send them everywhere, and PUT, PATCH and DELETE too')
    .option('--no-forms', 'send no form at all, not even a search or one allowed above')
    .optionsGroup('Limits:')
    .option('--rate <n>', `requests a second to each host (default: ${SCAN_DEFAULTS.rate}; none on loopback)`)
    .option(
      '--connect-rate <n>',
      `port connects a second to each host (default: ${SCAN_DEFAULTS.connectRate}; none on loopback)`,
    )
    .option('--global-rate <n>', 'requests a second to all hosts together')
    .option('--concurrency <n>', 'requests in flight to each host, at most')
    .option('--max-time <seconds>', 'stop after this long, and keep what was found')
    .option(
      '--timeout <seconds>',
      `wait this long for one response (default: ${SCAN_DEFAULTS.timeoutSeconds})`,
    )
    .option(
      '--depth <n>',
      `links to follow from the start page (default: ${SCAN_DEFAULTS.depth}, or default_scan_depth)`,
    )
    .option('--max-pages <n>', `URLs to request from each origin (default: ${SCAN_DEFAULTS.maxPages})`)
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
  withHar(withLog(withOutput(scan))).action(lazy(async () => (await import('../commands/scan.js')).scan));
}

export function declareScans(program: Command): void {
  const scans = program.command('scans').description('list, show, compare, watch, resume and delete scans');
  const command = commandsIn(scans, () => import('../commands/scans.js'));
  withFormat(command('list', 'list scans, newest first', 'list', DEFAULT))
    .option('--all', 'of every project')
    .option('--deleted', 'the deleted ones');
  const report = commandsIn(scans, () => import('../commands/report.js'));
  const withReport = (one: Command): Command => withGate(withHar(withLog(withOutput(one))));
  withReport(report('show [scan]', "print a scan's results, by default the latest", 'showScan'));
  withReport(command('watch [scan]', 'follow a scan, by default the latest active one', 'watch'));
  withFormat(
    command(
      'diff [first] [second]',
      'what changed between two scans; by default, the latest and the one before it',
      'diff',
    ),
  );

  const site = commandsIn(scans, () => import('../commands/site-tree.js'));
  withFormat(
    site(
      'tree [scan]',
      'draw the site, with what was tested at each place; by default, of the latest',
      'tree',
    ),
  )
    .option('--status <statuses>', `only these: ${PLACE_STATUS_IDS.join(', ')}`, collect)
    .option('--search <text>', 'only the URLs that hold this')
    .option('--levels <n>', 'sum up what lies deeper than this');

  const reopen = commandsIn(scans, () => import('../commands/reopen.js'));
  const reopening = (...declaration: Parameters<typeof reopen>): Command =>
    withReport(withCredentials(reopen(...declaration)))
      .option('--max-time <seconds>', 'stop after this long, and keep what was found')
      .addOption(detachOption());
  reopening('resume [scan]', 'go on with a scan that stopped early, by default the latest such', 'resume');
  reopening('add-steps <scan> [steps...]', 'run further steps as part of a finished scan', 'addSteps')
    .option('--steps <ids>', 'the steps, separated by commas', collect)
    .option('--authorized', 'confirm that you may test its public hosts');
  withFormat(
    command(
      'withheld [scan]',
      'list the writes that a scan did not send; by default, of the latest',
      'withheld',
    ),
  );
  reopening(
    'allow <scan> [requests...]',
    'send and test withheld requests, by id, as part of their scan; this may change data',
    'allow',
  )
    .option('--submit <pattern>', 'the withheld POSTs and action links of this path', collect)
    .option('--allow-writes', 'all that can be allowed');
  command('cancel <scans...>', 'stop scans, and keep what they found', 'cancel');
  command(
    'delete <scans...>',
    `hide scans; they are purged after ${LIMITS.daysBeforePurge} days`,
    'remove',
  ).option('-y, --yes', 'do not ask');
  command('restore <scans...>', 'bring back deleted scans', 'restore');
}
