import { errorBodySchema } from '../../shared/contracts/api/index.js';
import { parseJson } from '../../shared/readers/parse-json.js';
import { ParapetError, reviveError } from '../../shared/support/errors.js';
import { truncate } from '../../shared/support/text.js';

export const UNEXPECTED_RESPONSE = 'Network error or unexpected response format';

/** The server responded with an error. */
export class ApiError extends ParapetError {
  override name = 'ApiError';
  /** The same failure as the library would have thrown it. Undefined if the response was not Parapet's. */
  readonly refusal: ParapetError | undefined;

  constructor(
    label: string,
    readonly status: number,
    readonly statusText: string,
    readonly body: string,
  ) {
    const error = errorBodySchema.safeParse(parseJson(body)).data?.error;
    super(`${label}: ${status} ${statusText} - ${truncate(body, 2000)}`, error?.code ?? 'unavailable');
    this.refusal = error && reviveError(error);
  }
}

/** The server did not respond. */
export class ConnectionError extends ParapetError {
  override name = 'ConnectionError';

  constructor(url: string, problem: string, cause: unknown) {
    super(
      `Cannot connect to backend server. Please check if your Parapet server is running and accessible. (${url}: ${problem})`,
      'unavailable',
    );
    this.cause = cause;
  }
}
