// What the engine needs of the layers above it. Whoever runs a scan hands these in.

import type { Gate } from '../../platform/net/gate.js';
import type { Http } from '../../platform/net/http/client.js';
import type { Session } from '../../platform/net/http/session.js';
import type { HttpResponse } from '../../platform/net/http-message.js';
import type { Coverage, ReasonCode } from '../../shared/contracts/coverage.js';
import type { Evidence } from '../../shared/contracts/finding.js';
import type { Observation } from '../../shared/contracts/observations.js';
import type { Progress } from '../../shared/contracts/scan.js';
import type { Detection } from './check.js';
import type { Control } from './control.js';
import type { Note, Notebook } from './notebook.js';
import type { Part } from './part.js';
import type { Plan, PlannedIdentity } from './plan.js';
import type { SignInError } from './sign-in-error.js';
import type { Lead, Step, StepContext } from './step.js';

/** Coverage is stored without its reason codes, so the notes of this topic give the code of each sentence. */
export const REASON_CODES = 'reason codes';

/** What a scan has stored in its earlier runs. For a new scan, its own part is empty. */
export interface EarlierWork {
  units: { key: string; task: string; input: unknown; checkpoint: unknown; isDone: boolean }[];
  /** Units that one part found for another, and that none has taken up. */
  handovers: { task: string; input: unknown }[];
  coverage: (Omit<Coverage, 'checks'> & { code?: ReasonCode })[];
  observations: Map<string, Observation>;
  sightings: { id: string; fingerprint: string; places: string[] }[];
  /** Of the project's findings that a detection's `formerly` may name. */
  gathered: ReadonlySet<string>;
  notes: Note[];
  progress: Progress;
}

/** What a session needs of whoever runs it. */
export interface SessionHost {
  gate(): Gate;
  /** Stops the scan. A refused password is never tried again. */
  onFailure(error: SignInError): void;
  onSecrets(secrets: string[]): void;
}

/** The parts of running a scan that take a knowledge of web pages. */
export interface WebSupport {
  /** Undefined for an identity that has only headers. */
  sessionOf(identity: PlannedIdentity, plan: Plan, host: SessionHost): Session | undefined;
  controlOf(detection: Detection, responses: readonly HttpResponse[], notes: Notebook): Control | undefined;
  errorStatusIn(evidence: Evidence): number | null;
  noteCookiePage(lead: Lead, context: StepContext): void;
  regainCookies(notes: Notebook, http: Http, part?: Part): Promise<void>;
}

/** Tests again the earlier findings that a scan has not seen by itself. */
export interface Retester {
  /** Called when a step has no work of its own left. `isThorough` says that it had no gaps. */
  start(step: Step, isThorough: boolean): void;
  /** Called when time runs short. The verdicts count only if the scan stops before `start` has given others. */
  startEarly(step: Step): void;
  /** Called at the end of the scan, to record what was not retested. */
  close(stopReason: string | undefined): void;
}
