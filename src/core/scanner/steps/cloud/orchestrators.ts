import type { HttpResponse } from '../../../platform/net/http-message.js';
import type { Severity } from '../../../shared/contracts/finding.js';
import type { CheckInfo } from '../../engine/check.js';
import { markerFor } from '../../web/pages/marker.js';

/** A request that needs the right to read, and yet reads nothing. */
export interface Question {
  path: string;
  /** With one, it is a POST. */
  body?: string;
  /** Matches the start of an answer, which is all that is quoted. */
  obeyed: RegExp;
  deed: string;
  severity?: Severity;
}

export interface OrchestratorCheck extends CheckInfo {
  /** Whether its questions are worth asking, by the response to `/version`. */
  mayBe(version: HttpResponse): boolean;
  /** The gravest first. */
  questions: readonly Question[];
  /** Its own way of turning a stranger away. */
  refusal: RegExp;
  /** It may serve gRPC alone, so silence over HTTP does not clear it. */
  mayHaveOnlyGrpc?: boolean;
}

/** A name that no resource has. */
export const NOBODYS = markerFor('resource');
