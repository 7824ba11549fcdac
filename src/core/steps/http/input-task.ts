import type { StepId } from '../../catalogue/steps.js';
import { idsOf } from '../../engine/check.js';
import type { Lead, Quota, Task, Unit, Workplace } from '../../engine/step.js';
import { hostOf } from '../../net/host.js';
import { pathShapeOf, shapeOf } from '../web-crawl/shape.js';
import { isGuardHeader } from './guards.js';
import { type Input, inputSchema, inputsOf, withValue } from './inputs.js';
import { type InputCheck, Probe } from './probe.js';
import { runChecks } from './run-checks.js';
import { isWrite, noteLeftovers } from './sender.js';

/** The steps whose discoveries the active checks work on. */
export const OPERATION_SOURCES: readonly StepId[] = ['web_crawl', 'js_scan', 'api_endpoint_discovery'];

// The same input beside other values, as in ?page=a&id= and ?page=b&id=, may be other code. Records are not.
const VARIANTS_OF_AN_INPUT = 12;
const RECORDS_OF_AN_INPUT = 3;

interface InputTaskOptions {
  id: string;
  step: StepId;
  checks: readonly InputCheck[];
  perHost?: number;
  /** Called with the ids of the checks that found something. */
  afterwards?(input: Input, found: readonly string[], unit: Unit): void;
}

/** A task that runs checks on one input. */
export function inputTask({ id, step, checks, perHost = 8, afterwards }: InputTaskOptions): Task<Input> {
  return {
    id,
    step,
    input: inputSchema,
    checks: idsOf(checks),
    concurrency: { total: 32, perHost },
    describe: (input) => ({
      host: hostOf(input.operation.url),
      place: placeOf(input),
      identity: identityOf(input),
    }),
    quotas: quotasOf,

    async run(input, unit) {
      noteLeftovers(input.operation, unit);
      const probe = new Probe(input, unit);
      // The control of a retest: the input's own value must still be served.
      if (unit.onlyChecks) await probe.baseline();
      const found = await runChecks(
        checks,
        unit,
        (check) => check.run(input, probe),
        () => probe.barrier(),
      );
      probe.doubtRefusals(idsOf(checks.filter((check) => !check.isMendedByRefusal)));
      afterwards?.(input, found, unit);
    },
  };
}

/** For `onLead`: one unit for each input of an operation. */
export function enqueueInputs(task: Task<Input>, lead: Lead, work: Workplace): void {
  if (lead.kind !== 'operation') return;
  const isForbidden = isWrite(lead.data) && !work.plan.submitsForms;
  const operation = isForbidden ? { ...lead.data, hazard: 'Not submitted: --no-forms' } : lead.data;
  for (const input of inputsOf(operation)) work.enqueue(task, input);
}

export function placeOf({ operation, name }: Input): string {
  return `${operation.method} ${operation.url} (${name})`;
}

function identityOf(input: Input): string {
  const { method, headers } = input.operation;
  // A request as a browser sent it, with its token, may get further than the same one as read from a script.
  const guards = Object.keys(headers).filter(isGuardHeader);
  return JSON.stringify([method, input.in, input.name, blanked(input).href, ...guards]);
}

/** Its URL without its own value. A path input is the same whatever the query. */
function blanked(input: Input): URL {
  const url = new URL(withValue(input, '-').url);
  if (input.in === 'path') url.search = '';
  url.searchParams.sort();
  return url;
}

function quotasOf(input: Input): Quota[] {
  const url = blanked(input);
  const placeAt = (shape: string): string =>
    placeOf({ ...input, operation: { ...input.operation, url: shape } });

  // A form that stands on every page differs only in the page's own query.
  const variants = input.operation.formOn === null ? VARIANTS_OF_AN_INPUT : RECORDS_OF_AN_INPUT;
  return [
    {
      place: placeAt(shapeOf(url)),
      limit: RECORDS_OF_AN_INPUT,
      reason: `Folded after ${RECORDS_OF_AN_INPUT} records`,
    },
    {
      place: placeAt(pathShapeOf(url)),
      limit: variants,
      reason: `Folded after ${variants} variants`,
    },
  ];
}
