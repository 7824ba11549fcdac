import type { ErrorBody, ErrorCode } from '../contracts/api/endpoint.js';
import { listSome } from './text.js';

/** A failure that the user can put right. Its message says how, and is shown without a stack. */
export class ParapetError extends Error {
  override name = 'ParapetError';

  constructor(
    message: string,
    readonly kind: ErrorCode = 'invalid',
  ) {
    super(message);
  }
}

/** A value is malformed. The command line then points to the help of the command. */
export class UsageError extends ParapetError {}

export class NotFoundError extends ParapetError {
  override readonly kind = 'not_found';
}

export class ForbiddenError extends ParapetError {
  override readonly kind = 'forbidden';
}

/** The user's tier does not cover what was asked for. */
export class TierError extends ParapetError {
  override name = 'TierError';

  constructor(message: string) {
    super(message, 'tier');
  }
}

export class RateLimitError extends ParapetError {
  override name = 'RateLimitError';

  constructor(
    message: string,
    readonly retryAfterSeconds: number,
  ) {
    super(message, 'rate_limited');
  }
}

/** Public hosts may be scanned only once the user has confirmed being authorised. */
export class AuthorizationRequiredError extends ParapetError {
  override name = 'AuthorizationRequiredError';

  constructor(readonly subjects: string[]) {
    super(
      `This is the project's first scan of a public host: ${listSome(subjects, 5)}. ` +
        'If you own it or have permission to test it, confirm with --authorized.',
      'authorization_required',
    );
  }
}

/** An error as it crosses to another process or machine. */
export function describeError(error: ParapetError): ErrorBody['error'] {
  return {
    code: error.kind,
    message: error.message,
    subjects: error instanceof AuthorizationRequiredError ? error.subjects : undefined,
    retry_after: error instanceof RateLimitError ? error.retryAfterSeconds : undefined,
  };
}

export function reviveError({
  code,
  message,
  subjects = [],
  retry_after = 0,
}: ErrorBody['error']): ParapetError {
  if (code === 'authorization_required') return new AuthorizationRequiredError(subjects);
  if (code === 'rate_limited') return new RateLimitError(message, retry_after);
  return code === 'tier' ? new TierError(message) : new ParapetError(message, code);
}

export function isErrorOfKind(error: unknown, kind: ErrorCode): error is ParapetError {
  return error instanceof ParapetError && error.kind === kind;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The `code` of a system error, such as `ECONNRESET`. */
export function codeOf(error: unknown): string | undefined {
  if (typeof error !== 'object' || error === null || !('code' in error)) return undefined;
  return typeof error.code === 'string' ? error.code : undefined;
}
