import { DatabaseLostError } from '../../core/platform/store/outage.js';
import type { ErrorCode } from '../../core/shared/contracts/api/index.js';
import type { Report } from '../../core/shared/contracts/report.js';
import { ParapetError, UsageError } from '../../core/shared/support/errors.js';
import { tell } from './terminal.js';

export const EXIT = {
  done: 0,
  error: 1,
  threshold: 2,
  incomplete: 3,
  notAllowed: 4,
  interrupted: 130,
} as const;

const NOT_ALLOWED: readonly ErrorCode[] = [
  'unauthenticated',
  'code_required',
  'two_factor_required',
  'forbidden',
  'tier',
  'quota',
  'rate_limited',
];

/** The user pressed Ctrl-C at a question. */
export class Interrupted extends Error {}

export function exitCodeOf({ scan, gate }: Pick<Report, 'scan' | 'gate'>): number {
  if (gate?.failing.length) return EXIT.threshold;
  if (scan.reason_code === 'sign-in-failed') return EXIT.notAllowed;
  return scan.status === 'completed' && !gate?.untested.length ? EXIT.done : EXIT.incomplete;
}

/**
 * Tells the user what went wrong, and gives the exit code.
 * @param command Its words, as in `parapet scans list`.
 */
export function reportError(error: unknown, command: string): number {
  if (error instanceof Interrupted) return EXIT.interrupted;
  if (error instanceof ParapetError) {
    tell(...`Error: ${error.message}`.split('\n'));
    if (error instanceof UsageError) tell(`See "${command} --help".`);
    return NOT_ALLOWED.includes(error.kind) ? EXIT.notAllowed : EXIT.error;
  }
  if (error instanceof DatabaseLostError)
    tell(`Error: ${error.message}`, 'Check PARAPET_DATABASE_URL and its server, and try again.');
  else
    tell(
      ...`Unexpected error: ${error instanceof Error ? error.stack : error}`.split('\n'),
      'This is a fault in Parapet. "parapet doctor" checks the installation; if that passes, report the lines above.',
    );
  return EXIT.error;
}
