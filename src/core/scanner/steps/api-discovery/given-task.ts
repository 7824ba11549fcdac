import * as z from 'zod';
import { RefusedError, refusalOf } from '../../../platform/net/errors.js';
import { hostOf } from '../../../platform/net/host.js';
import type { ApiDescription } from '../../../shared/contracts/request.js';
import { decodeFile } from '../../../shared/readers/decode-file.js';
import { ParapetError } from '../../../shared/support/errors.js';
import type { Plan } from '../../engine/plan.js';
import type { Task, Unit } from '../../engine/step.js';
import { coverageOfReading } from '../../web/api/candidate.js';
import { type Description, readDescription } from '../../web/api/description.js';
import { fetchDocument, isSuccess } from '../../web/api/fetch.js';
import { takeUp } from './calls/tasks.js';
import { GivenDescription } from './given-description.js';
import { locationOfFile } from './openapi/bundle.js';
import { fetchReferences } from './openapi/fetch-references.js';
import type { ApiEndpoints } from './publish.js';

/** One of the plan's descriptions, by its index, and the target to aim it at. */
const givenSchema = z.object({ index: z.int(), origin: z.string() });

/** Reads a description that the user gave. */
export const givenTask: Task<z.infer<typeof givenSchema>> = {
  id: 'api_endpoint_discovery.given',
  step: 'api_endpoint_discovery',
  input: givenSchema,
  checks: [],
  concurrency: { total: 4, perHost: 2 },
  priority: 'first',

  describe({ index, origin }, plan) {
    const source = sourceAt(index, plan);
    return {
      host: hostOf(origin),
      place: `${'url' in source ? source.url : source.name} for ${origin}`,
      identity: `${index} ${origin}`,
    };
  },

  async run({ index, origin }, unit) {
    const source = sourceAt(index, unit.plan);
    try {
      const reading =
        'url' in source
          ? await readUrl(source.url, origin, unit)
          : await readWhole(readDescription(source.content), locationOfFile(source.name), origin, unit);
      takeUp(reading, unit);
      unit.cover(coverageOfReading(reading));
    } catch (error) {
      // The user asked for it, so even a refusal leaves the scan incomplete.
      if (error instanceof RefusedError) {
        unit.observe({ kind: 'refusal', data: refusalOf(error.place, error.denial, null) });
      } else if (!(error instanceof ParapetError)) throw error;
      unit.cover({ status: 'failed', reason: `The description cannot be read: ${error.message}` });
    }
  },
};

async function readUrl(url: string, origin: string, unit: Unit): Promise<ApiEndpoints> {
  const response = await fetchDocument(new URL(url), unit);
  if (!isSuccess(response)) throw new ParapetError(`the server answered ${response.status}`);
  if (response.cut) throw new ParapetError(response.cut);
  const description = readDescription(decodeFile(response.body));
  if (description.format === 'openapi')
    unit.share({ kind: 'served_description', data: { url: response.url.href } });
  return readWhole(description, response.url, origin, unit);
}

async function readWhole(
  description: Description,
  location: URL,
  origin: string,
  unit: Unit,
): Promise<ApiEndpoints> {
  const given = new GivenDescription(description, location, unit.plan, unit.scope);
  given.bundle.addFiles(unit.plan.apiParts);
  await fetchReferences(given.bundle, given.servedAt?.href ?? null, unit);
  return given.readFor(origin);
}

function sourceAt(index: number, plan: Plan): ApiDescription {
  const source = plan.apiDescriptions[index];
  if (!source) throw new Error(`The plan has no description ${index}`);
  return source;
}
