import * as z from 'zod';
import { NetError } from '../../../../platform/net/errors.js';
import { hostOf } from '../../../../platform/net/host.js';
import { inBatches } from '../../../../shared/support/batches.js';
import { digestOf } from '../../../../shared/support/digest.js';
import { groupBy } from '../../../../shared/support/group.js';
import type { Task, Unit, UnitDescription } from '../../../engine/step.js';
import { unservedGap } from '../../../web/api/fetch.js';
import {
  type ApiOperation,
  keyOfRoute,
  operationSchema,
  placeOfOperation,
} from '../../../web/api/operation.js';
import { SeenValues } from '../../../web/api/seen-values.js';
import { ApiWalk, type Attempts, bestOf, type Call, endsInKey } from '../../../web/api/walk.js';
import { isBusy } from '../../../web/classifier/classify.js';
import { isInScope } from '../../../web/crawl/frontier.js';
import { requestOf } from '../../../web/requests/request-of.js';
import { type ApiEndpoints, publish } from '../publish.js';
import { crawledValues } from './crawled-values.js';
import { type Miss, missSchema, ReadOutcomes } from './outcomes.js';
import { Writes } from './writes.js';

/** A checkpoint lets the probes begin, but stores the whole description again. */
const MIN_READS_OF_A_CHECKPOINT = 10;

const apiSchema = z.object({ operations: z.array(operationSchema) });
const missesSchema = z.object({ misses: z.array(missSchema), reads: z.int() });

/** Recorded requests have their values. Described operations have yet to find theirs. */
export function takeUp({ endpoints }: ApiEndpoints, unit: Unit): void {
  publish(
    endpoints.filter((endpoint) => !('route' in endpoint)),
    unit,
  );
  const described = endpoints
    .filter((endpoint) => 'route' in endpoint)
    .filter(({ operation, foundOn }) => isInScope(new URL(operation.url), foundOn, unit));
  for (const operations of groupBy(described, originOf).values()) unit.enqueue(callTask, { operations });
}

/** Calls the reads of one API with values from one another's responses, and hands what works to the checks. */
export const callTask: Task<z.infer<typeof apiSchema>> = {
  id: 'api_endpoint_discovery.call',
  step: 'api_endpoint_discovery',
  input: apiSchema,
  checks: [],
  concurrency: { total: 8, perHost: 2 },
  priority: 'first',
  describe: ({ operations }) => describe(operations, 'the operations'),

  async run({ operations }, unit) {
    const reads = operations.filter(
      ({ operation }) => operation.method === 'GET' && !unit.http.classify(requestOf(operation)).write,
    );
    const outcomes = new ReadOutcomes(reads.length, unit);
    const misses = new Map<ApiOperation, Miss>();
    const records = new Map<string, Call>();
    let accepted = 0;
    const others = new Set(operations);
    for (const read of reads) others.delete(read);
    unit.share({ kind: 'described_api', data: { operations: reads } });

    const walkWith = (seen: SeenValues): ApiWalk => {
      const onOver = async (attempts: Attempts): Promise<void> => {
        const { described, failure } = attempts;
        const best = bestOf(attempts);
        const place = placeOfOperation(described);
        if (!misses.has(described)) unit.advance(1);
        if (best && isFound(described, best)) {
          misses.delete(described);
          if (best.holdsData) records.set(keyOfRoute(described.route), best);
          await outcomes.accept(described, best, walk);
          if (++accepted % Math.max(MIN_READS_OF_A_CHECKPOINT, Math.ceil(reads.length / 10)) === 0)
            unit.checkpoint(null);
        } else if (failure !== undefined) unit.cover({ status: 'failed', place, reason: failure });
        else if (best && isBusy(best.answer.response))
          unit.cover({ ...unservedGap(best.answer.response), place });
        else if (!misses.has(described)) {
          const template = (best ?? walk.propose(described)[0])?.template ?? described.operation;
          if (best) outcomes.keepIfAnonymous(best);
          // Its real values may make it look like an action, which is then listed as withheld.
          if (unit.http.classify(requestOf(template)).write)
            publish([{ ...described, operation: template }], unit);
          else
            misses.set(described, {
              described: withParents(described, best),
              template,
              status: best?.answer.response.status ?? null,
            });
        }
      };
      const walk = new ApiWalk(operations, {
        http: unit.http,
        signal: unit.signal,
        seen,
        given: unit.plan.apiValues,
        onOver,
      });
      return walk;
    };
    const [found, made] = [walkWith(new SeenValues()), walkWith(new SeenValues())];
    await found.run(reads);
    const writes = new Writes(operations, found, made, unit);
    const mayBeHelped = ({ described, status }: Miss): boolean => status !== 401 && needsValues(described);
    if (await writes.createRecords())
      await made.run(
        [...misses].flatMap(([read, miss]) => (mayBeHelped(miss) ? [read] : [])),
        { mayMakeUp: false },
      );
    writes.publish([...others], records);

    await conclude(
      [...misses.values()].filter((miss) => !mayBeHelped(miss)),
      outcomes,
      unit,
    );
    const open = [...misses.values()].filter(mayBeHelped);
    if (open.length > 0) unit.enqueue(crawledValuesTask, { misses: open, reads: reads.length });
    outcomes.coverSkipped(originOf(operations[0]));
  },
};

/** Once the crawl is over, tries its values on the reads that are still without any. */
export const crawledValuesTask: Task<z.infer<typeof missesSchema>> = {
  id: 'api_endpoint_discovery.crawled_values',
  step: 'api_endpoint_discovery',
  input: missesSchema,
  checks: [],
  concurrency: { total: 8, perHost: 2 },
  describe: ({ misses }) => ({
    ...describe(
      misses.map(({ described }) => described),
      'the operations without values',
    ),
    waitsFor: 'page',
  }),

  async run({ misses, reads }, unit) {
    const outcomes = new ReadOutcomes(reads, unit);
    const open = new Map(misses.map((miss) => [miss.described, miss]));
    const walk: ApiWalk = new ApiWalk([...open.keys()], {
      http: unit.http,
      signal: unit.signal,
      seen: crawledValues(unit),
      given: unit.plan.apiValues,
      sent: new Set(misses.flatMap(({ template, status }) => (status === null ? [] : template.url))),
      async onOver(attempts) {
        const best = bestOf(attempts);
        unit.advance(1);
        if (best && isFound(attempts.described, best) && open.delete(attempts.described))
          await outcomes.accept(attempts.described, best, walk);
      },
    });
    await walk.run([...open.keys()], { mayMakeUp: false });
    await conclude([...open.values()], outcomes, unit);
  },
};

async function conclude(misses: readonly Miss[], outcomes: ReadOutcomes, unit: Unit): Promise<void> {
  await inBatches(misses, async (miss) => {
    await outcomes.miss(miss).catch((error: unknown) => {
      if (!(error instanceof NetError)) throw error;
      unit.cover({ status: 'failed', place: placeOfOperation(miss.described), reason: error.message });
    });
  });
}

/** An empty response to a made-up key or search word is no better than a 404, until other values have been tried. */
function isFound(described: ApiOperation, { isAccepted, holdsData, candidate }: Call): boolean {
  return (
    isAccepted && (holdsData || !needsValues(described) || (candidate.score > 0 && !endsInKey(described)))
  );
}

function needsValues({ path, query }: ApiOperation): boolean {
  return path.length > 0 || query.some(({ isRequired }) => isRequired);
}

/** The operation with the values that came nearest as its examples, but for the one that is still wanted. */
function withParents(described: ApiOperation, best: Call | undefined): ApiOperation {
  const path = described.path.map((parameter, at, all) => {
    const isKept = best !== undefined && at < all.length - 1 && best.path[at] !== parameter.sample;
    return isKept ? { ...parameter, sample: best.path[at] ?? '', source: 'example' as const } : parameter;
  });
  return { ...described, path, links: [] };
}

function describe(operations: readonly ApiOperation[], what: string): UnitDescription {
  const origin = originOf(operations[0]);
  return {
    host: hostOf(origin),
    place: `${what} of ${origin}`,
    // One description is often served at several URLs.
    identity: digestOf(JSON.stringify(operations.map(({ operation }) => operation))),
    size: operations.length,
  };
}

function originOf(described: ApiOperation | undefined): string {
  return new URL(described?.operation.url ?? 'http://parapet.invalid').origin;
}
