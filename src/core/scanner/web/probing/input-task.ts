import { hostOf } from '../../../platform/net/host.js';
import type { StepId } from '../../../shared/catalogue/steps.js';
import { type Detection, idsOf } from '../../engine/check.js';
import type { DiscoveryKind, Lead, Quota, StepContext, Task, Unit } from '../../engine/step.js';
import { namedRouteOf } from '../../places/route.js';
import { pathShapeOf, shapeOf } from '../pages/shape.js';
import { isCsrfHeader } from '../requests/csrf-tokens.js';
import {
  type InsertionPoint,
  insertionPointSchema,
  insertionPointsOf,
  withValue,
} from '../requests/insertion-points.js';
import { refreshInsertionPoint } from '../requests/refresh-form.js';
import { commandsOf, isWrite, type RequestTemplate } from '../requests/request-template.js';
import { findRoute } from './find-route.js';
import { InputProof } from './input-proof.js';
import { type InputCheck, Probe } from './probe.js';
import { restoringAfter } from './restore.js';
import { runChecks } from './run-checks.js';

declare module '../../engine/step.js' {
  interface LeadKinds {
    /** What probes may leave stored in a site. It is never shared, and only puts steps in order. */
    stored_value: never;
  }
}

// A parameter may reach other code when the values beside it differ (?page=a&id=, ?page=b&id=), but not when ids do.
const VARIANTS_OF_AN_INPUT = 12;
const RECORDS_OF_AN_INPUT = 3;

interface InputTaskOptions {
  id: string;
  step: StepId;
  checks: readonly InputCheck[];
  perHost?: number;
  /** Called with the ids of the checks that found something. */
  afterwards?(input: InsertionPoint, found: readonly string[], unit: Unit): void;
}

/** A task that runs checks on one insertion point. */
export function inputTask({
  id,
  step,
  checks,
  perHost = 8,
  afterwards,
}: InputTaskOptions): Task<InsertionPoint> {
  return {
    id,
    step,
    input: insertionPointSchema,
    checks: idsOf(checks),
    hasRoutes: true,
    concurrency: { total: 32, perHost },
    describe: (input) => ({
      host: hostOf(input.operation.url),
      place: placeOf(input),
      identity: identityOf(input),
      waitsFor: awaitedBy(input.operation),
    }),
    retest: { provesReach: true, needsAcceptedRequest: true, refresh: refreshInsertionPoint },
    quotas: quotasOf,

    async run(input, unit) {
      const probe = new Probe(input, unit);
      const found = await restoringAfter([input.operation], unit, async () => {
        await probe.baseline();
        const proof = new InputProof(input, probe);
        const run = async (check: InputCheck): Promise<Detection | undefined> => {
          const detection = await check.run(input, probe);
          return (
            detection && proof.withControl({ ...detection, route: await findRoute(input, probe, check) })
          );
        };
        return runChecks(checks, unit, run, (check, hasFound) => proof.gapOf(check, hasFound));
      });
      probe.doubtRefusals(idsOf(checks.filter((check) => !check.isFixedByRefusal)));
      afterwards?.(input, found, unit);
    },
  };
}

/** For `onLead`: one unit for each insertion point of a request template. */
export function enqueueInsertionPoints(task: Task<InsertionPoint>, lead: Lead, work: StepContext): void {
  if (lead.kind !== 'request_template') return;
  for (const input of probedPointsOf(lead.data, work)) work.enqueue(task, input);
}

/** To probe the field that holds the user's name would rename the account that the scan signs in to. */
export function probedPointsOf(template: RequestTemplate, { plan }: StepContext): InsertionPoint[] {
  const user = isWrite(template) && template.edits ? plan.login?.user.toLowerCase() : undefined;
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

function identityOf(input: InsertionPoint): string {
  const { method, headers } = input.operation;
  // A request as a browser sent it, with its token, may get further than the same one as read from a script.
  const csrfHeaders = Object.keys(headers).filter(isCsrfHeader);
  return JSON.stringify([
    method,
    input.in,
    input.name,
    blanked(input).href,
    ...csrfHeaders,
    namedRouteOf(
      insertionPointsOf(input.operation).map(({ name, value }) => [name, value]),
      input.name,
    ),
    ...commandsOf(input.operation),
  ]);
}

/** Its URL without its own value. A path input is the same whatever the query. */
function blanked(input: InsertionPoint): URL {
  const url = new URL(withValue(input, '-').url);
  if (input.in === 'path') url.search = '';
  url.searchParams.sort();
  return url;
}

function quotasOf(input: InsertionPoint): Quota[] {
  const url = blanked(input);
  const placeAt = (shape: string): string =>
    [
      placeOf({ ...input, operation: { ...input.operation, url: shape } }),
      ...commandsOf(input.operation),
    ].join(' ');

  // A form that stands on every page differs only in the page's own query.
  const variants = input.operation.formOn === null ? VARIANTS_OF_AN_INPUT : RECORDS_OF_AN_INPUT;
  return [
    {
      place: placeAt(shapeOf(url)),
      limit: RECORDS_OF_AN_INPUT,
      reason: `Deduplicated: this parameter is tested on ${RECORDS_OF_AN_INPUT} URLs that differ only in their ids`,
    },
    {
      place: placeAt(pathShapeOf(url)),
      limit: variants,
      reason: `Deduplicated: this parameter is tested with ${variants} different queries of this path`,
    },
  ];
}
