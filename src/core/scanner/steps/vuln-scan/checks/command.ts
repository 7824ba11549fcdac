import { NetError } from '../../../../platform/net/errors.js';
import type { HttpResponse } from '../../../../platform/net/http-message.js';
import type { CheckInfo } from '../../../engine/check.js';
import type { InputCheck } from '../../../web/probing/probe.js';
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

/** Adds commands whether the value stands bare, in single quotes or in double quotes. */
export function inAnyQuotes(value: string, commands: string): string {
  return value + ['', "'", '"'].map((quote) => `${quote}${commands} #`).join('');
}

export const commandInjection: InputCheck = {
  ...COMMAND_INJECTION,

  async run({ value }, probe) {
    // The first outlives a filter that takes out either of its marks; the second, one that refuses both.
    const syntaxes: Syntax[] = [[';', ' |'], ['\n']].map((separators) => ({
      interpreter: 'A shell',
      write: (sum) =>
        inAnyQuotes(value, separators.map((separator) => `${separator}echo $((${sum}))`).join('')),
    }));
    if (looksLikeWindows((await probe.baseline()).response)) {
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
