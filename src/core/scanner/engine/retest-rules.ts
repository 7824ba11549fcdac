// What a check or a task says about testing its findings again. `scanner/retest` applies these rules.

import type { Http } from '../../platform/net/http/client.js';
import type { HttpResponse } from '../../platform/net/http-message.js';
import type { ReasonCode } from '../../shared/contracts/coverage.js';
import type { Evidence } from '../../shared/contracts/finding.js';
import type { Redactor } from '../../shared/redaction/redact.js';

export interface CheckRetestRules {
  /** The flaw is that something can be fetched at all, so refusing it is a fix. */
  isExposure?: boolean;
  /** A redirect to HTTPS is its fix. Other flaws may live on there. */
  isFixedByHttps?: boolean;
  /** The flaw may show on another page once its own is gone. */
  mayMove?: boolean;
  /** The id of a passive check of the same subject that reports in its place when things get worse. */
  supersededBy?: string;
  /** Why a response could not have shown the flaw, although the check ran on it. */
  whyUnseen?(response: HttpResponse, parameter: string | null): string | undefined;
}

export interface TaskRetestRules<Input> {
  /** As for a check, and true of all its checks. */
  isExposure?: boolean;
  /** It tells its service's own refusal, which is a fix, from an obstacle, which it covers as a gap. */
  readsRefusals?: boolean;
  /** It shows by its own controls that it reached the application, or covers a gap. */
  provesReach?: boolean;
  /** Its probes show nothing once the application rejects every request, the ordinary one included. */
  needsAcceptedRequest?: boolean;
  /** Its checks show nothing on a redirect. */
  needsPage?: boolean;
  /** Brings a stored input up to date before it is run again. */
  refresh?(input: Input, client: RetestClient): Promise<Input>;
  /** Why a run that was not blocked still proves nothing. */
  whyInconclusive?(replay: Replay<Input>): string | undefined;
  /** Why the flaw may only have moved. It replaces the general rules for that. */
  whyMoved?(replay: Replay<Input>, verdict: Verdict): Promise<string | undefined> | string | undefined;
}

export interface RetestClient {
  http: Http;
  isSignedIn: boolean;
  redactor: Redactor;
}

/** What a task got when it was run again. */
export interface Replay<Input> {
  input: Input;
  responses: readonly HttpResponse[];
  /** The requests that brought no response. */
  unanswered: readonly URL[];
  /** Sends a control request. */
  fetch(url: URL): Promise<HttpResponse>;
}

/**
 * `reached`: the check got to the place, and its own outcome stands. `gone`: the place no longer exists.
 * `withdrawn`: the place is no longer offered, which alone proves nothing. `blocked`: something stood in the way.
 */
export type Reach = 'reached' | 'gone' | 'withdrawn' | 'blocked';

/** What one replay says of a check that showed nothing. */
export interface Verdict {
  isClear: boolean;
  /** Unset if something else went wrong. A place that is withdrawn yields to places that are clear. */
  reach?: Reach;
  reason: string;
  code?: ReasonCode;
  evidence?: Evidence;
}
