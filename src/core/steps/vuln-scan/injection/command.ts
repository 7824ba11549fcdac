import type { CheckInfo } from '../../../engine/check.js';
import { NetError } from '../../../net/errors.js';
import type { HttpReply } from '../../../net/http/reply.js';
import type { InputCheck } from '../../http/probe.js';
import { proveArithmetic, type Syntax } from './arithmetic.js';

export const COMMAND_INJECTION: CheckInfo = {
  id: 'command-injection',
  title: 'OS command injection',
  description: 'This input reaches a shell, so an attacker can run commands on the server.',
  severity: 'critical',
  cwe: [78],
  remediation:
    'Start the program directly with an array of arguments, without a shell, and check the value against a strict pattern.',
};

/** Adds a command whether the value stands bare, in single quotes or in double quotes. */
export function inAnyQuotes(value: string, separator: string, command: string): string {
  return value + ['', "'", '"'].map((quote) => `${quote}${separator}${command} #`).join('');
}

export const commandInjection: InputCheck = {
  ...COMMAND_INJECTION,

  async run({ value }, probe) {
    const syntaxes: Syntax[] = [
      ...[';', '|', '\n'].map((separator) => ({
        interpreter: 'A shell',
        write: (sum: string) => inAnyQuotes(value, separator, `echo $((${sum}))`),
      })),
    ];
    if (looksLikeWindows((await probe.baseline()).reply)) {
      syntaxes.push({
        interpreter: "Windows's command interpreter",
        write: (sum) => `${value}&set /a ${sum}`,
      });
    }
    for (const syntax of syntaxes) {
      const proof = await proveArithmetic(syntax, probe).catch((error: unknown) => {
        // A line break that lands in a header garbles the reply, which is another check's finding.
        if (error instanceof NetError && error.kind === 'protocol' && syntax.write('').includes('\n'))
          return undefined;
        throw error;
      });
      if (proof) return probe.found(proof);
    }
    return undefined;
  },
};

function looksLikeWindows({ headers, url }: HttpReply): boolean {
  return (
    /microsoft|asp\.?net|kestrel|win(?:32|64)/i.test(JSON.stringify(headers)) ||
    /\.as[pmh]x?$/i.test(url.pathname)
  );
}
