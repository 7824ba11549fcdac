import type { SignInError } from './sign-in-error.js';

/** Why a scan ends before its work does. It is the reason of the scan's abort signal. */
export class ScanStop extends Error {
  override name = 'ScanStop';

  constructor(
    readonly kind: 'cancelled' | 'limit' | 'fault',
    message: string,
    readonly signIn?: SignInError,
  ) {
    super(message);
  }
}

export const CANCELLED = 'The scan was cancelled';
