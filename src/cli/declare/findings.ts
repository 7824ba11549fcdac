import { type Command, Option } from 'commander';
import { collect, commandsIn, DEFAULT, lazy, withFormat } from './shared.js';

export function declareFindings(program: Command): void {
  const findings = program.command('findings').description('list, show, triage and add findings');
  const command = commandsIn(findings, () => import('../commands/findings.js'));
  const attachment = ['--attach <file>', 'keep this file with the finding, such as a screenshot'] as const;

  withFormat(command('list', "list the project's findings, the open ones first", 'list', DEFAULT))
    .option('--status <statuses>', 'open, investigating, resolved, false_positive, accepted', collect)
    .option('--severity <severities>', 'critical, high, medium, low, info', collect)
    .option('--assignee <name>', 'assigned to this person')
    .option('--check <id>', 'of this check')
    .option('--source <name>', 'seen by parapet, by this tool, or manual')
    .option('--host <name>', 'on this host or asset')
    .option('--search <text>', 'with this in the title or the location')
    .option('--overdue', 'past their due date')
    .option('--sort <key>', 'priority (the default), severity, first_seen_at, title, location or status')
    .option('--order <order>', 'asc or desc')
    .option('--limit <n>', 'at most this many');
  withFormat(command('show <finding>', 'print a finding with its proof and its history', 'show')).option(
    '--save-attachments <folder>',
    'also write its attachments there',
  );
  withFormat(command('set <findings...>', 'triage findings; no rescan or import undoes it', 'set'))
    .option('--status <status>', 'open, investigating, resolved, false_positive or accepted')
    .option('--until <date>', 'the last day of an acceptance, as YYYY-MM-DD')
    .option('--severity <severity>', 'another severity, or "reported" for the original one')
    .option('--reason <text>', 'why; needed for a severity')
    .option('--assignee <name>', 'who is to fix it')
    .addOption(new Option('--unassign', 'remove the assignee').conflicts('assignee'))
    .option('--note <text>', 'add a note')
    .option(...attachment, collect);
  withFormat(
    findings.command('ticket <findings...>').description('make a ticket of each in GitHub or Jira, once'),
  )
    .option('--tracker <name>', 'which, if the project has several')
    .action(lazy(async () => (await import('../commands/trackers.js')).ticket));
  withFormat(command('add', 'record a finding that was made by hand', 'add'))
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
    .option(...attachment, collect);
}
