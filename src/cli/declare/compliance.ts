import type { Command } from 'commander';
import { collect, lazy, withFormat } from './shared.js';

export function declareCompliance(program: Command): void {
  const compliance = program
    .command('compliance')
    .description('assess a project against frameworks, from evidence');
  const load = () => import('../commands/compliance.js');

  withFormat(
    compliance
      .command('status [framework]', { isDefault: true })
      .description("each framework's score, or the requirements of one"),
  ).action(lazy(async () => (await load()).status));

  compliance
    .command('attest <framework> <requirement>')
    .description('record what a scanner cannot show')
    .option('--status <status>', 'compliant, in-progress, non-compliant or not-applicable')
    .option('--statement <text>', 'what that rests on')
    .option('--until <date>', 'its last day, as YYYY-MM-DD (default: in a year)')
    .option('--assignee <name>', 'who answers for the requirement')
    .option('--due <date>', 'by when')
    .option('--note <text>', 'a note on it')
    .option('--attach <file>', 'keep this file as evidence', collect)
    .action(lazy(async () => (await load()).attest));

  compliance
    .command('snapshot')
    .description('keep the assessment as it stands, and print its id')
    .option('-o, --output <file>', 'also write it as .pdf, .html, .csv or .json', collect)
    .action(lazy(async () => (await load()).snapshot));

  withFormat(compliance.command('snapshots').description('list the snapshots')).action(
    lazy(async () => (await load()).snapshots),
  );

  compliance
    .command('report <snapshot>')
    .description('write an earlier snapshot')
    .requiredOption('-o, --output <file>', 'as .pdf, .html, .csv or .json', collect)
    .action(lazy(async () => (await load()).report));

  compliance
    .command('pack <file.zip>')
    .description("export a period's scans, triage, exceptions and overdue findings")
    .requiredOption('--from <date>', 'its first day, as YYYY-MM-DD')
    .option('--to <date>', 'its last day (default: today)')
    .action(lazy(async () => (await load()).pack));
}
