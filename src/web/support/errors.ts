import type { ErrorBody, ErrorCode } from '../../core/shared/contracts/index.js';

export const UNEXPECTED = 'An unexpected error occurred';
export const UNREADABLE = 'Network error or unexpected response format';
export const UNREACHABLE =
  'Cannot connect to the Parapet server. Please check that it is running and accessible.';

export class ApiError extends Error {
  /** `network` where no response of the API's own arrived. */
  readonly code: ErrorCode | 'network';
  readonly subjects: string[];

  constructor({ code, message, subjects = [] }: Omit<ErrorBody['error'], 'code'> & Pick<ApiError, 'code'>) {
    super(message);
    this.code = code;
    this.subjects = subjects;
  }
}

export function hasCode(error: unknown, ...codes: ApiError['code'][]): error is ApiError {
  return error instanceof ApiError && codes.includes(error.code);
}

/** The server could not answer, which says nothing against what it gave before. */
export function isOutage(error: unknown): boolean {
  return hasCode(error, 'network', 'internal', 'unavailable', 'rate_limited');
}

export function messageOf(error: unknown, fallback = UNEXPECTED): string {
  return (error instanceof Error && error.message) || fallback;
}
