import { type Command, type CommandOptions, InvalidArgumentError, Option } from 'commander';
import { findFormat, LISTING_FORMATS, REPORT_FORMATS } from '../../core/shared/catalogue/formats.js';
import type { Flags } from '../support/options.js';

type Action = (operands: string[], flags: Flags) => Promise<number | undefined> | Promise<void>;

export function withFormat(command: Command): Command {
  return command.addOption(new Option('-f, --format <format>', 'how to print it').choices(LISTING_FORMATS));
}

export function withOutput(command: Command): Command {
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

export function withGate(command: Command): Command {
  return command
    .option('--fail-on <severity>', 'exit with 2 on a finding of this severity or worse')
    .option('--fail-on-possible', 'also on those that rest on a version number alone')
    .option('--baseline <report.json>', 'compare with this report, and fail only on what is new');
}

export function withLog(command: Command): Command {
  return command.option(
    '--log <file>',
    'also write what was contacted and refused (.csv, .json, .jsonl or text)',
  );
}

export function withHar(command: Command): Command {
  return command.option(
    '--har <file>',
    "also write the scan's HTTP requests and responses, redacted, as HAR",
  );
}

export function withCallback(command: Command): Command {
  return command
    .option('--callback <host:port>', 'where targets reach the listener that shows blind flaws')
    .option('--callback-zone <name[:port]>', 'a DNS zone that is delegated to that listener');
}

export function withSignIn(command: Command): Command {
  return command
    .option('-H, --header <header>', "send 'Name: value' to the targets alone", collect)
    .option('--login-url <url>', 'sign in on this page, if the target does not lead to it')
    .option(
      '--login-user <name>',
      'sign in as this user, with PARAPET_LOGIN_PASSWORD and any PARAPET_LOGIN_TOTP',
    )
    .option('--storage-state <file>', 'take up a session that Playwright saved')
    .option('--client-cert <file>', 'present this certificate, in PEM, to the targets')
    .option('--client-key <file>', 'its key, if that is in a file of its own');
}

export function withCredentials(command: Command): Command {
  return withCallback(
    withSignIn(command).option('--proxy <url>', 'send HTTP through this proxy, such as Burp or ZAP'),
  );
}

export function withEngagement(command: Command): Command {
  return command
    .option('--client <name>', 'for reports: whom they are for')
    .option('--tester <name>', 'who did the testing')
    .option('--start <date>', 'when it began, as YYYY-MM-DD')
    .option('--end <date>', 'when it ended')
    .option('--logo <file>', 'a PNG or JPEG image');
}

export function detachOption(): Option {
  return new Option('--detach', 'run in the background, and print the id').conflicts([
    'output',
    'log',
    'failOn',
    'baseline',
    'dryRun',
  ]);
}

export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export function lazy(load: () => Promise<Action>): (this: Command) => Promise<void> {
  return async function () {
    const flags = this.optsWithGlobals<Flags>();
    if (flags.color === false) process.env.FORCE_COLOR = '0';
    process.exitCode = (await (await load())(this.args, flags)) ?? 0;
  };
}

/** The subcommand that runs when none is named. */
export const DEFAULT: CommandOptions = { isDefault: true };

/** Gives a way to declare subcommands that each run an export of one module. */
export function commandsIn<Name extends string>(
  parent: Command,
  load: () => Promise<Record<Name, Action>>,
): (usage: string, description: string, action: Name, options?: CommandOptions) => Command {
  return (usage, description, action, options) =>
    parent
      .command(usage, options)
      .description(description)
      .action(lazy(async () => (await load())[action]));
}
