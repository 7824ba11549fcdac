import { ParapetError } from '../support/errors.js';

/** An outside service could not be used. The message names it, and holds no credential. */
export class OutsideError extends ParapetError {
  override name = 'OutsideError';

  /** @param status Of the last reply, if there was one. */
  constructor(
    message: string,
    readonly status?: number,
  ) {
    super(message);
  }
}
