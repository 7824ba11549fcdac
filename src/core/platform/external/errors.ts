import { ParapetError } from '../../shared/support/errors.js';

/** An external service failed. The message names the service, and holds no credential. */
export class ExternalError extends ParapetError {
  override name = 'ExternalError';

  /** @param status Of the last response, if there was one. */
  constructor(
    message: string,
    readonly status?: number,
    /** How long the service asked the client to wait. */
    readonly askedPauseMs = 0,
  ) {
    super(message);
  }
}

/** The response was larger than its limit. A request for less may succeed. */
export class ResponseTooLarge extends ExternalError {
  override name = 'ResponseTooLarge';
}

/** The mail service works, but rejected this mail. */
export class MailRefusal extends ExternalError {
  override name = 'MailRefusal';

  constructor(
    message: string,
    readonly isTransient: boolean,
  ) {
    super(message);
  }
}

/** A failure that a retry would not fix. */
export class FinalError extends Error {
  override name = 'FinalError';
}
