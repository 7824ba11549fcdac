import { type Command, Option } from 'commander';
import { IMPORT_TOOLS } from '../../core/shared/catalogue/formats.js';
import { lazy, withCredentials, withEngagement, withGate, withHar, withLog, withOutput } from './shared.js';

export function declareRetest(program: Command): void {
  const retest = program
    .command('retest [findings...]')
    .summary('test findings again')
    .description(
      'Run the checks of findings again. Exits with 0 if all are fixed, 2 if one is still there, 3 if it cannot tell.',
    )
    .option('--scan <id>', 'all that this scan found')
    .option('--all', "all of the project's open findings, and those resolved by hand");
  withLog(withOutput(withCredentials(retest))).action(
    lazy(async () => (await import('../commands/retest.js')).retest),
  );
}

export function declareReport(program: Command): void {
  const report = program
    .command('report [scan]')
    .description("report on a scan, or with none on the project's current findings")
    .option('--all', "in a project's report, also fixed findings and false positives");
  withGate(withHar(withLog(withOutput(withEngagement(report))))).action(
    lazy(async () => (await import('../commands/report.js')).report),
  );
}

export function declareImport(program: Command): void {
  const command = program
    .command('import <files...>')
    .summary("add other tools' results to the project")
    .description(
      'Add the results of nmap, nuclei, ZAP, Burp, Nessus, OpenVAS, Trivy, Parapet or any tool that writes SARIF. ' +
        'The format is told from the content; - is stdin. Either every file is imported, or none.',
    )
    .option('--complete', "close the tool's earlier findings that are missing, on the hosts that it scanned")
    .addOption(
      new Option(
        '--input-format <tool>',
        'expect this format; with nuclei, empty input is a clean run',
      ).choices(IMPORT_TOOLS),
    );
  withGate(withOutput(command)).action(
    lazy(async () => (await import('../commands/import.js')).importResults),
  );
}
