import { hostOf } from '../../../platform/net/host.js';
import type { StepId } from '../../../shared/catalogue/steps.js';
import { type Detection, idsOf } from '../../engine/check.js';
import type {
  CoverageNote,
  DiscoveryKind,
  Lead,
  Priority,
  StepContext,
  Task,
  Unit,
} from '../../engine/step.js';
import {
  type InsertionPoint,
  insertionPointSchema,
  insertionPointsOf,
  widerPointOf,
} from '../requests/insertion-points.js';
import { refreshInsertionPoint } from '../requests/refresh-form.js';
import { isWrite, type RequestTemplate } from '../requests/request-template.js';
import { findRoute } from './find-route.js';
import { InputProof } from './input-proof.js';
import { inOtherMethod } from './other-method.js';
import { accepts, type InputCheck, Probe } from './probe.js';
import { promiseOf, promisingOf } from './promise.js';
import { restore, restoringAfter } from './restore.js';
import { runChecks } from './run-checks.js';
import { groupOf, identityOf, quotasOf } from './same-input.js';
import { Screening } from './screening.js';

declare module '../../engine/step.js' {
  interface LeadKinds {
    /** What probes may leave stored in a site. It is never shared, and only puts steps in order. */
    stored_value: never;
  }
}

const NAMES_THE_USER: CoverageNote = {
  status: 'skipped',
  reason: 'Not tested: the site takes any other value for a failed sign-in, and those can lock the user out',
};

const givenByScan = new WeakMap<StepContext['notes'], Set<string>>();

interface InputTaskOptions {
  id: string;
  step: StepId;
  checks: readonly InputCheck[];
  perHost?: number;
  priority?: Priority;
  /** Where nothing is found, the input is also tried in the other method. */
  triesOtherMethod?: boolean;
  /** Called with the ids of the checks that found something. */
  afterwards?(input: InsertionPoint, found: readonly string[], unit: Unit): void;
}

export interface InputTask extends Task<InsertionPoint> {
  /** The ids of its checks that need the callback listener. */
  listenerChecks: readonly string[];
  /** Whether any of its checks is for this insertion point. */
  accepts(input: InsertionPoint): boolean;
}

/** A task that runs checks on one insertion point. */
export function inputTask({
  id,
  step,
  checks,
  perHost = 12,
  priority = 'first',
  triesOtherMethod = false,
  afterwards,
}: InputTaskOptions): InputTask {
  const task: InputTask = {
    id,
    step,
    input: insertionPointSchema,
    checks: idsOf(checks),
    hasRoutes: true,
    concurrency: { total: 32, perHost },
    priority,
    describe: (input) => ({
      host: hostOf(input.operation.url),
      place: placeOf(input),
      identity: identityOf(input),
      promise: promiseOf(input),
      waitsFor: awaitedBy(input.operation),
    }),
    retest: { provesReach: true, needsAcceptedRequest: true, refresh: refreshInsertionPoint },
    quotas: quotasOf,
    listenerChecks: idsOf(checks.filter(({ needsListener }) => needsListener)),
    accepts: (input) => checks.some((check) => accepts(check, input)),

    async run(input, unit) {
      const [userParameter] = unit.http.userParameterAt(new URL(input.operation.url)) ?? [];
      if (input.in === 'query' && input.name === userParameter) return unit.cover(NAMES_THE_USER);
      const probe = new Probe(input, unit);
      const found = await restoringAfter([input.operation], unit, async () => {
        const { response: ordinary } = await probe.baseline();
        const screening = probe.sharesResponses ? new Screening(input, probe, ordinary) : undefined;
        const proof = new InputProof(input, probe);
        let isDeferred = false;
        const defer = async (): Promise<void> => {
          if (isDeferred) return;
          isDeferred = true;
          // A form is not left holding a probe's value meanwhile.
          if (probe.sent.length > 0) await restore([input.operation], unit);
          await unit.defer(ordinary.body.length);
        };
        const due = checks.filter((check) => accepts(check, input));
        const promising = await promisingOf(
          due,
          input,
          probe,
          async (check) => !(await screening?.judge(check, id)),
        );
        const inOrder = [...promising, ...due.filter((check) => !promising.includes(check))];
        const leftOut = new Map<InputCheck, CoverageNote>();
        const shown = new Set<string | undefined>();
        const run = async (check: InputCheck): Promise<Detection | undefined> => {
          if (shown.has(check.impliedBy)) return undefined;
          if (check.needsListener) await unit.callbacks.assertOn(ordinary.request.url);
          const verdict = await screening?.judge(check, id);
          if (typeof verdict === 'object') leftOut.set(check, verdict);
          if (verdict) return undefined;
          if (shown.size > 0 || !promising.includes(check)) await defer();
          const detection = await check.run(input, probe);
          if (!detection) return undefined;
          shown.add(check.id);
          screening?.noteFlaw();
          const wider = await widerFlawAt(input, check, probe);
          if (!wider) return proof.withControl({ ...detection, route: await findRoute(input, probe, check) });
          unit.enqueue(task, wider);
          return undefined;
        };
        const ids = await runChecks(inOrder, unit, run, async (check, hasFound) => {
          await defer();
          return (await proof.gapOf(check, hasFound)) ?? leftOut.get(check);
        });
        const isDue = triesOtherMethod && shown.size === 0 && !probe.isRetest;
        const twin = isDue ? await inOtherMethod(input, probe) : undefined;
        if (twin) unit.enqueue(task, twin);
        return ids;
      });
      probe.doubtRefusals(idsOf(checks.filter((check) => !check.isFixedByRefusal)));
      afterwards?.(input, found, unit);
    },
  };
  return task;
}

/** One flaw is one finding, though it shows at a value and within it, or in a cookie on every page. */
async function widerFlawAt(
  input: InsertionPoint,
  check: InputCheck,
  { isRetest, unit }: Probe,
): Promise<InsertionPoint | undefined> {
  const wider = isRetest ? undefined : widerPointOf(input);
  return wider && accepts(check, wider) && (await check.run(wider, new Probe(wider, unit)))
    ? wider
    : undefined;
}

/** For `onLead`: one unit for each insertion point of a request template. */
export function enqueueInsertionPoints(task: InputTask, lead: Lead, work: StepContext): void {
  if (lead.kind !== 'request_template') return;
  const points = probedPointsOf(lead.data, work)
    .filter(task.accepts)
    .map((point) => ({ ...point, group: groupOf(point, work) }));
  const given = givenByScan.get(work.notes) ?? new Set<string>();
  givenByScan.set(work.notes, given);
  const fresh = points.filter((point) => {
    const key = `${task.id} ${identityOf(point)}`;
    return !given.has(key) && given.add(key);
  });
  const peers = fresh.map(({ name }) => name);
  for (const point of fresh) work.enqueue(task, { ...point, peers });
}

/** To probe the field that holds the user's name would rename the account that the scan signs in to. */
export function probedPointsOf(template: RequestTemplate, { plan }: StepContext): InsertionPoint[] {
  const user =
    isWrite(template) && template.edits ? plan.identities[0]?.login?.user?.toLowerCase() : undefined;
  return insertionPointsOf(template).filter(
    ({ in: where, value }) => where === 'query' || value.toLowerCase() !== user,
  );
}

/** A write waits until the forms have been read, or a probe's value could be taken for a form's own. */
export function awaitedBy(template: RequestTemplate): DiscoveryKind | undefined {
  return isWrite(template) ? 'request_template' : undefined;
}

export function placeOf({ operation: template, name }: InsertionPoint): string {
  return `${template.method} ${template.url} (${name})`;
}
