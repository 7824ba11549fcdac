import { DEFAULT_IDENTITY, SIGN_IN_STEPS, type SignInStep } from '../../shared/contracts/sign-in.js';

/** A sign-in has failed, and is not tried again. */
export class SignInError extends Error {
  override name = 'SignInError';

  /** A PNG image of the page at which it failed. */
  screenshot: Buffer | undefined;

  constructor(
    readonly step: SignInStep,
    message: string,
  ) {
    super(message);
  }

  /** As a scan's reason. */
  describe(identity: string): string {
    const whose = identity === DEFAULT_IDENTITY ? '' : ` for "${identity}"`;
    return `The sign-in failed${whose} at ${SIGN_IN_STEPS[this.step]}: ${this.message}`;
  }
}
