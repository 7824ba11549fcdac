import { NetError } from '../../../../platform/net/errors.js';
import type { HttpResponse } from '../../../../platform/net/http-message.js';
import type { CheckInfo } from '../../../engine/check.js';
import { newMarker } from '../../../web/pages/marker.js';
import type { InputCheck, Probe } from '../../../web/probing/probe.js';
import type { InsertionPoint } from '../../../web/requests/insertion-points.js';
import { proveArithmetic, type Syntax } from './arithmetic.js';
import { mindsQuotes, quotesHaveEffect } from './quotes.js';

const NAMES_AN_ARGUMENT = /cmd|command|exec|program|arg|host|domain|addr|(?:^|\W|_)(?:ip|file|ref|branch)$/i;

/** For an input that is the whole command line. */
const AS_THE_COMMAND: Syntax = {
  interpreter: 'The program expr, named by the input,',
  write: (sum) => `expr ${sum.replace('*', ' * ')}`,
  spoil: (sum) => `${newMarker()} ${sum.replace('*', ' * ')}`,
};

export const COMMAND_INJECTION: CheckInfo = {
  id: 'command-injection',
  title: 'OS command injection',
  description:
    'This input reaches a shell or names a program, so an attacker can run commands on the server.',
  severity: 'critical',
  cwe: [78],
  remediation:
    'Start the program directly with an array of arguments, without a shell, and check the value against a strict pattern.',
  topics: ['application'],
  fix: {
    action: 'Run programs without a shell',
    advice: {
      node: 'replace exec() with execFile(program, [arguments]), and leave the shell option off.',
      php: 'give proc_open() an array in place of using system() or shell_exec(), or wrap each value in escapeshellarg().',
      python: 'use subprocess.run([program, argument]) without shell=True, and never os.system().',
      java: 'use new ProcessBuilder(program, argument), without "sh -c" or "cmd /c".',
      aspnet:
        'add each value to ProcessStartInfo.ArgumentList, with UseShellExecute = false and without cmd.exe.',
      ruby: 'use system(program, argument) or Open3.capture2(program, argument), never backticks or one string.',
      go: 'use exec.Command(program, argument), without "sh -c".',
    },
  },
  imported: { title: [/^(?:remote )?(?:OS )?command injection\b/i], rank: 11, cwe: [78] },
};

/** Adds commands whether the value stands bare, in single quotes or in double quotes. */
export function inAnyQuotes(value: string, commands: string): string {
  return value + ['', "'", '"'].map((quote) => `${quote}${commands} #`).join('');
}

/** Without a shell, no separator works. In a large application, only inputs that are named so get the other probes. */
export function mayReachAProgram(input: InsertionPoint, probe: Probe): boolean {
  return input.in !== 'header' && (!probe.takesShortcuts || namesAnArgument(input));
}

export function namesAnArgument({ name }: InsertionPoint): boolean {
  return NAMES_AN_ARGUMENT.test(name);
}

export const commandInjection: InputCheck = {
  ...COMMAND_INJECTION,
  accepts: () => true,
  showsPromise: quotesHaveEffect,
  triesRejectingInput: (input) => input.in !== 'path',

  async run(input, probe) {
    const { value } = input;
    const isWindows = looksLikeWindows((await probe.baseline()).response);
    // The pause that follows shows a POSIX shell whether or not its output is shown.
    if (probe.takesShortcuts && !isWindows && !namesAnArgument(input) && !(await mindsQuotes(input, probe)))
      return undefined;
    // The first outlives a filter that takes out either of its marks; the second, one that refuses both.
    const marks = [[';', ' |'], ...(probe.takesShortcuts ? [] : [['\n']])];
    const syntaxes: Syntax[] = marks.map((separators) => ({
      interpreter: 'A shell',
      write: (sum) =>
        inAnyQuotes(value, separators.map((separator) => `${separator}echo $((${sum}))`).join('')),
    }));
    if (mayReachAProgram(input, probe) && input.in !== 'file') syntaxes.push(AS_THE_COMMAND);
    if (isWindows) {
      syntaxes.push({
        interpreter: "Windows's command interpreter",
        write: (sum) => `${value}&set /a ${sum}`,
      });
    }
    for (const syntax of syntaxes) {
      const proof = await proveArithmetic(syntax, probe).catch((error: unknown) => {
        // A line break that lands in a header garbles the response, which is another check's finding.
        if (error instanceof NetError && error.kind === 'protocol' && syntax.write('').includes('\n'))
          return undefined;
        throw error;
      });
      if (proof) return probe.found(proof);
    }
    return undefined;
  },
};

function looksLikeWindows({ headers, url }: HttpResponse): boolean {
  return (
    /microsoft|asp\.?net|kestrel|win(?:32|64)/i.test(JSON.stringify(headers)) ||
    /\.as[pmh]x?$/i.test(url.pathname)
  );
}
