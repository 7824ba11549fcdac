import type { HttpResponse } from '../../../platform/net/http-message.js';
import type { Severity } from '../../../shared/contracts/finding.js';
import type { CheckInfo } from '../../engine/check.js';
import { markerFor } from '../../web/pages/marker.js';

/** A request that needs read permission but returns no data. */
export interface AccessRequest {
  path: string;
  /** With a body, the request is a POST. */
  body?: string;
  /** Matches the start of a successful response, which is all that is quoted. */
  success: RegExp;
  action: string;
  severity?: Severity;
}

export interface OrchestratorCheck extends CheckInfo {
  /** Whether the requests are worth sending, by the response to `/version`. */
  mayBe(version: HttpResponse): boolean;
  /** The most severe first. */
  requests: readonly AccessRequest[];
  /** Matches the API's own refusal of an anonymous user. */
  refusal: RegExp;
  /** It may serve gRPC alone, so silence over HTTP does not clear it. */
  mayHaveOnlyGrpc?: boolean;
}

/** A name that no resource has. */
export const UNUSED_NAME = markerFor('resource');
