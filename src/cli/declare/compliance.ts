import type { Command } from 'commander';
import { collect, commandsIn, DEFAULT, withFormat } from './shared.js';

export function declareCompliance(program: Command): void {
  const compliance = program
    .command('compliance')
    .description('assess a project against frameworks, from evidence');
  const command = commandsIn(compliance, () => import('../commands/compliance.js'));

  withFormat(
    command('status [framework]', "each framework's score, or the requirements of one", 'status', DEFAULT),
  );

  command('attest <framework> <requirement>', 'record what a scanner cannot show', 'attest')
    .option('--status <status>', 'compliant, in-progress, non-compliant or not-applicable')
    .option('--statement <text>', 'what that rests on')
    .option('--until <date>', 'its last day, as YYYY-MM-DD (default: in a year)')
    .option('--assignee <name>', 'who answers for the requirement')
    .option('--due <date>', 'by when')
    .option('--note <text>', 'a note on it')
    .option('--attach <file>', 'keep this file as evidence', collect);

  command('snapshot', 'keep the assessment as it stands, and print its id', 'snapshot').option(
    '-o, --output <file>',
    'also write it as .pdf, .docx, .html, .csv, .json, or .zip with its evidence files',
    collect,
  );

  withFormat(command('snapshots', 'list the snapshots', 'snapshots'));

  command('report <snapshot>', 'write an earlier snapshot', 'report').requiredOption(
    '-o, --output <file>',
    'as .pdf, .docx, .html, .csv, .json, or .zip with its evidence files',
    collect,
  );

  command('pack <file.zip>', "export a period's scans, triage, exceptions and overdue findings", 'pack')
    .requiredOption('--from <date>', 'its first day, as YYYY-MM-DD')
    .option('--to <date>', 'its last day (default: today)');
}
