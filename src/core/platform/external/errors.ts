import { ParapetError } from '../../shared/support/errors.js';

/** An outside service could not be used. The message names it, and holds no credential. */
export class ExternalError extends ParapetError {
  override name = 'ExternalError';

  /** @param status Of the last response, if there was one. */
  constructor(
    message: string,
    readonly status?: number,
    /** How long the service asked to be left alone. */
    readonly askedPauseMs = 0,
  ) {
    super(message);
  }
}

/** The mail service works, and does not take this mail. */
export class MailRefusal extends ExternalError {
  override name = 'MailRefusal';

  constructor(
    message: string,
    readonly mayPass: boolean,
  ) {
    super(message);
  }
}
