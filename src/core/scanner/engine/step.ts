import type * as z from 'zod';
import type { RawGate } from '../../platform/net/gate.js';
import type { Http } from '../../platform/net/http/client.js';
import type { Sender } from '../../platform/net/http/send-options.js';
import type { HttpResponse } from '../../platform/net/http-message.js';
import type { Scope } from '../../platform/net/scope.js';
import type { Target } from '../../platform/net/target.js';
import type { StepId } from '../../shared/catalogue/steps.js';
import type { CoverageStatus, ReasonCode } from '../../shared/contracts/coverage.js';
import type { Observation, Withheld } from '../../shared/contracts/observations.js';
import type { Report } from '../../shared/contracts/report.js';
import type { Redactor } from '../../shared/redaction/redact.js';
import type { Knowledge } from '../intel/knowledge.js';
import type { Callbacks } from './callbacks.js';
import type { Check, CheckInfo, Detection } from './check.js';
import type { Control } from './control.js';
import type { Notebook } from './notebook.js';
import type { Plan } from './plan.js';
import type { TaskRetestRules } from './retest-rules.js';

/** A step of the catalogue: its tasks, and what starts them. */
export interface Step {
  id: StepId;
  tasks: readonly Task<unknown>[];
  /** Steps whose collectors find the places for this one. They run even when not chosen. */
  needs: readonly StepId[];
  /** Steps that find places for this one only where they run anyway. Their gaps are then its gaps too. */
  drawsOn?: readonly StepId[];
  /** It works on whole sites, so a page that those steps missed is no gap of its own. A site that they missed is. */
  needsOnlySites?: boolean;
  /** What it discovers that can give other steps work. */
  produces?(plan: Plan): readonly DiscoveryKind[];
  /** What its `onObservation` and `onLead` are given. It is not over before the steps that produce these are. */
  consumes?(plan: Plan): readonly DiscoveryKind[];
  /** It shares leads, which are not stored, so it runs again for steps that are added to its scan later. */
  givesLeads?: boolean;
  /** Its checks see the same whoever is signed in, so any scan can test its findings again. */
  ignoresSignIn?: boolean;
  /** Its flaws are a web application's, so a retest must show that it has met the same application. */
  testsApplication?: boolean;
  /** It reads whole sites and judges their pages as they come, so a move to HTTPS ends what they found on HTTP. */
  isCrawl?: boolean;
  /** It asks DNS or public sources about a name without contacting it, so the name need not be in scope. */
  looksUpNames?: boolean;
  /** It starts only once all else is over, the retests of earlier findings included. */
  isLast?: boolean;
  /** Why the step is skipped when it meets nothing to work on. */
  nothingToDo: string;
  /** Reads the user's files before anything is sent, and may scrub them in the plan. Gives notices, or throws. */
  vet?(plan: Plan): string[];
  start(targets: readonly Target[], work: StepContext): void;
  onObservation?(observation: Observation, work: StepContext): void;
  onLead?(lead: Lead, work: StepContext): void;
  /** Called once, when the step and those that it consumes from have no work left, for work that must come last. */
  afterwards?(work: StepContext): void;
  /** Sees how many places ended in each way, and may name a gap that no single unit could see. */
  overallGap?(outcomes: readonly Outcome[]): string | undefined;
}

/**
 * What one step hands to the others without storing it: a page as it was read, or a request with its values.
 * The units that come of it are stored. Each kind is declared where it is made, by adding to this interface.
 */
// biome-ignore lint/suspicious/noEmptyInterface: the steps add to it
export interface LeadKinds {}

export type Lead = { [Kind in keyof LeadKinds]: { kind: Kind; data: LeadKinds[Kind] } }[keyof LeadKinds];

export type DiscoveryKind = (Observation | Lead)['kind'];

export interface Outcome {
  status: CoverageStatus;
  reason: string | null;
  code?: ReasonCode;
  places: number;
}

/** How soon a task's requests are sent while a host is busy, by what they are likely to find for their cost. */
export type Priority = 'first' | 'normal' | 'late' | 'last';

/** A kind of work. With an input it makes a unit, which is stored and can safely be run again. */
export interface Task<Input> {
  id: string;
  step: StepId;
  input: z.ZodType<Input>;
  /** The ids of the checks that its coverage is recorded for. */
  checks: readonly string[];
  /** Its detections name their route. */
  hasRoutes?: boolean;
  concurrency: { total: number; perHost: number };
  /** By default, `normal`. */
  priority?: Priority;
  usesBrowser?: boolean;
  /** It also collects for other tasks or for the report, so it runs even when all its checks are skipped. */
  collects?: boolean;
  retest?: TaskRetestRules<Input>;
  describe(input: Input, plan: Plan): UnitDescription;
  /** Bounds on endless work. A unit over any of them is left out, and coverage says so. */
  quotas?(input: Input, plan: Plan): Quota[];
  /** If it throws, or says nothing of its coverage, the engine records the outcome for it. */
  run(input: Input, unit: Unit): Promise<void>;
}

export interface UnitDescription {
  host: string;
  place: string;
  /** Two units of a task with the same identity are one. By default, the place. */
  identity?: string;
  /** Its share of the step's progress. By default, 1. */
  size?: number;
  /** From 0, the default, to 2: how likely it is to find something. A task starts its likeliest units first. */
  promise?: number;
  /** It does not start while a step that produces this has work. */
  waitsFor?: DiscoveryKind;
}

export interface Quota {
  /** Units that name the same place and reason count together. */
  place: string;
  /** Units count together by this instead, where it is not fit to show. */
  counts?: string;
  reason: string;
  limit: number;
  /** For a quota over several hosts: the host whose part of a split scan runs its units, or '' for the first part. */
  countedAt?: string;
}

export interface CoverageNote {
  status: CoverageStatus;
  reason?: string;
  code?: ReasonCode;
  /** By default, the unit's own place and its task's checks. */
  place?: string;
  checks?: readonly string[];
}

export interface StepContext {
  plan: Plan;
  scope: Scope;
  notes: Notebook;
  enqueue<Input>(task: Task<Input>, input: Input): void;
}

/** What a running task works with. All that it yields is committed together. */
export interface Unit extends StepContext {
  gate: RawGate;
  /** The gate's HTTP client for this unit. */
  http: Http;
  /** What the scan's record of its requests says of this unit's. */
  sender: Sender;
  /** Gives probes URLs that lead to the scan's listener. */
  callbacks: Pick<Callbacks, 'assertOn' | 'issue' | 'lateCall' | 'isReachableFrom'>;
  signal: AbortSignal;
  redactor: Redactor;
  /** Advisories and banner fingerprints. */
  knowledge: Knowledge;
  /** What the unit's last checkpoint held, when a resumed scan runs it again. Otherwise null. */
  resumesFrom: unknown;
  /** When earlier findings are tested again: their checks, which alone are worth running. */
  onlyChecks: ReadonlySet<string> | undefined;
  /** In a retest: what was stored of the place. Data format 11 has only the control response of the evidence. */
  earlier?: { control?: Control; controlResponse?: HttpResponse };
  /** When `--max-time` stops this run of the scan, by `performance.now()`. Without a limit, infinity. */
  endsAt: number;
  /** Time runs short, and other work waits for this unit of the crawl. A long one then ends, and covers a gap. */
  readonly isOverdue: boolean;
  /**
   * Lets the task's waiting units go first, since the rest of this one promises less. It does so once.
   * @param heldBytes The size of the responses that it keeps meanwhile.
   */
  defer(heldBytes: number): Promise<void>;
  /** Takes a response that another unit got as if it were its own. A retest trusts none, and gives nothing. */
  reuse(response: HttpResponse | undefined): HttpResponse | undefined;
  /** Runs work while no other unit's requests go to this URL's host. */
  alone<Result>(url: URL, work: () => Promise<Result>, signal?: AbortSignal): Promise<Result>;
  /** The scan's report, with all that has been found until now. */
  results(): Promise<Report>;
  observe(observation: Observation): void;
  /** Stores an observation that a later unit will replace, without announcing it or acting on it. */
  observeProvisionally(observation: Observation): void;
  /** Lists a write as not sent and not tested. If the user allows it later, this unit runs again. */
  withhold(write: Withheld): void;
  /** Takes a request off that list, where it has turned out to be a read. */
  unwithhold(id: string): void;
  /** Runs passive checks on what was collected. */
  judge<Subject>(checks: readonly Check<Subject>[], subject: Subject): void;
  /** Reports what an active check has shown. */
  report(check: CheckInfo, detection: Detection): void;
  share(lead: Lead): void;
  cover(note: CoverageNote): void;
  /** Ends a unit that others have made needless. It then counts towards no quota. */
  dismiss(note: CoverageNote): void;
  notice(message: string): void;
  /** Counts part of the unit's size as done. */
  advance(amount: number): void;
  /** Commits what has been yielded so far, with a note of how far the work has come. */
  checkpoint(state: unknown): void;
}

export function senderOf({ step, id, checks }: Task<unknown>): Sender {
  return { step, task: id, check: checks.length === 1 ? checks[0] : undefined };
}
