import type { Caller } from '../../core/api/context.js';
import type { CallName, ErrorBody } from '../../core/shared/contracts/api/index.js';
import { ParapetError } from '../../core/shared/support/errors.js';
import { isRecord } from '../../core/shared/support/objects.js';

export interface SpooledFile {
  name: string;
  path: string;
  size: number;
}

export interface CallOrder {
  name: CallName;
  caller: Caller;
  input: object;
  /** More of the input, as JSON that was too large for the server to parse. */
  body?: Buffer;
  files: SpooledFile[];
  /** Where the response is to be written, so that a slow reader holds no process. */
  responsePath: string;
}

export type ToCallProcess = CallOrder | 'abort';

export type CallOutcome =
  | { kind: 'done'; download?: { name: string; mediaType: string } }
  | { kind: 'refused'; error: ErrorBody['error'] }
  | { kind: 'failed'; stack: string };

export type FromCallProcess = CallOutcome | { kind: 'dispatch'; scanId: string };

export function fieldsOf(body: unknown): object {
  if (isRecord(body)) return body;
  throw new ParapetError('The body must be a JSON object.');
}
