import { Command } from 'commander';
import { VERSION } from '../core/shared/support/version.js';
import { declareLogin, declareToken, declareUsers } from './declare/accounts.js';
import { declareAssets } from './declare/assets.js';
import { declareProfiles, declareSchedules } from './declare/automation.js';
import { declareBackup } from './declare/backup.js';
import { declareCompletion } from './declare/completion.js';
import { declareCompliance } from './declare/compliance.js';
import { declareConfig } from './declare/config.js';
import { declareConnector } from './declare/connector.js';
import { declareDashboard } from './declare/dashboard.js';
import { declareDraft } from './declare/draft.js';
import { addExamples } from './declare/examples.js';
import { declareFeeds } from './declare/feeds.js';
import { declareFindings } from './declare/findings.js';
import { declareProjects } from './declare/projects.js';
import { declareImport, declareReport, declareRetest } from './declare/results.js';
import { declareScan, declareScans } from './declare/scans.js';
import { lazy, withFormat, withOutput } from './declare/shared.js';
import { declareTrackers } from './declare/trackers.js';
import { declareWorkers } from './declare/workers.js';

/** Declares every command. Their code is loaded only when one runs, which keeps `--help` quick. */
export function createProgram(): Command {
  const program = new Command('parapet')
    .description('Scan systems that you own or are authorised to test, and keep what is found.')
    .version(VERSION)
    .option('--project <name>', 'the project to work in (default: "default")')
    .option('--server <url>', 'work on this server, or with "local" in the data folder')
    .option('--config <file>', 'read settings from this file instead of ./parapet.yaml')
    .option('--no-color', 'no colours; NO_COLOR does the same')
    .configureHelp({ showGlobalOptions: true, minWidthToWrap: 20 })
    .showHelpAfterError('See --help.');

  declareScan(program);
  declareScans(program);
  declareFindings(program);
  declareRetest(program);
  declareReport(program);
  declareDraft(program);
  declareImport(program);
  declareAssets(program);
  declareProfiles(program);
  declareSchedules(program);
  declareTrackers(program);
  declareCompliance(program);
  declareFeeds(program);
  declareProjects(program);
  declareDashboard(program);
  declareWorkers(program);
  declareConnector(program);
  declareLogin(program);
  declareToken(program);
  declareUsers(program);
  declareConfig(program);
  declareBackup(program);

  withFormat(program.command('steps').description('list the steps that a scan can run')).action(
    lazy(async () => (await import('./commands/steps.js')).listSteps),
  );
  withOutput(program.command('demo').description('start a harmless practice site on loopback, and scan it'))
    .option('--serve', 'only serve the site, until Ctrl-C')
    .action(lazy(async () => (await import('./commands/demo.js')).demo));
  withFormat(
    program
      .command('doctor')
      .description('check this installation, without sending anything')
      .option('--new-key', 'make a new secret.key, and give up what the lost one encrypted'),
  ).action(lazy(async () => (await import('./commands/doctor.js')).doctor));
  declareCompletion(program);
  program
    .command('run-detached <scan>', { hidden: true })
    .action(lazy(async () => (await import('./workspace/detach.js')).runDetached));
  program
    .command('write-har-later <scan> <file> <server>', { hidden: true })
    .action(lazy(async () => (await import('./scanning/har-file.js')).awaitAndWriteHar));
  addExamples(program);
  return program;
}
