/** A failure that the user can put right. Its message says how, and is shown without a stack. */
export class ParapetError extends Error {
  override name = 'ParapetError';
}

/** The user's tier does not cover what was asked for. */
export class TierError extends ParapetError {
  override name = 'TierError';
}

/** Public hosts may be scanned only once the user has confirmed being authorised. */
export class AuthorizationRequiredError extends ParapetError {
  override name = 'AuthorizationRequiredError';

  constructor(readonly subjects: string[]) {
    const shown = subjects.slice(0, 5).join(', ');
    const more = subjects.length > 5 ? ` and ${subjects.length - 5} more` : '';
    super(
      `This is the project's first scan of a public host: ${shown}${more}. ` +
        'If you own it or have permission to test it, confirm with --authorized.',
    );
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The `code` of a system error, such as `ECONNRESET`. */
export function codeOf(error: unknown): string | undefined {
  if (typeof error !== 'object' || error === null || !('code' in error)) return undefined;
  return typeof error.code === 'string' ? error.code : undefined;
}
