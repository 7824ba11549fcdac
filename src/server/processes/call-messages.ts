import type { Caller } from '../../core/api/context.js';
import type { CallName, ErrorBody } from '../../core/contracts/api/index.js';

export interface SpooledFile {
  name: string;
  path: string;
  size: number;
}

export interface CallOrder {
  name: CallName;
  caller: Caller;
  input: unknown;
  files: SpooledFile[];
  /** Where the reply is to be written, so that a slow reader holds no process. */
  replyPath: string;
}

export type ToCallProcess = CallOrder | 'abort';

export type CallOutcome =
  | { kind: 'done'; download?: { name: string; mediaType: string } }
  | { kind: 'refused'; error: ErrorBody['error'] }
  | { kind: 'failed'; stack: string };

export type FromCallProcess = CallOutcome | { kind: 'dispatch'; scanId: string };
