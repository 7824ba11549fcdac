import { refusalOf } from '../../../platform/net/errors.js';
import { destinationOf } from '../../../platform/net/host.js';
import { decodeFile } from '../../../shared/readers/decode-file.js';
import { ParapetError } from '../../../shared/support/errors.js';
import type { Task, Unit } from '../../engine/step.js';
import {
  type Candidate,
  candidateQuotas,
  candidateSchema,
  coverageOfMiss,
  coverageOfReading,
  describeCandidate,
} from '../../web/api/candidate.js';
import { looksLikeOpenApi, readDescription } from '../../web/api/description.js';
import { fetchDocument } from '../../web/api/fetch.js';
import { takeUp } from './calls/tasks.js';
import { Bundle } from './openapi/bundle.js';
import { fetchReferences } from './openapi/fetch-references.js';
import { type Placement, readOpenApi, rebased } from './openapi/read.js';

/** Reads a description that a target may serve. */
export const servedTask: Task<Candidate> = {
  id: 'api_endpoint_discovery.served',
  step: 'api_endpoint_discovery',
  input: candidateSchema,
  checks: [],
  concurrency: { total: 16, perHost: 4 },
  describe: describeCandidate,
  quotas: candidateQuotas,

  async run({ url }, unit) {
    const response = await fetchDocument(new URL(url), unit);
    const text = decodeFile(response.body);
    if (!looksLikeOpenApi(text)) return unit.cover(coverageOfMiss(response));
    if (response.cut) return unit.cover({ status: 'partial', reason: response.cut });
    try {
      const bundle = new Bundle(readDescription(text).document, response.url);
      await fetchReferences(bundle, response.url.href, unit);
      const reading = readOpenApi(bundle, placementAt(response.url, unit));
      takeUp(reading, unit);
      unit.share({ kind: 'served_description', data: { url: response.url.href } });
      unit.cover(coverageOfReading(reading));
    } catch (error) {
      if (!(error instanceof ParapetError)) throw error;
      unit.cover({
        status: 'skipped',
        reason: `The response looks like an API description, but ${error.message}`,
      });
    }
  },
};

function placementAt(home: URL, unit: Unit): Placement {
  const refused = new Set<string>();
  const isInScope = (server: URL): boolean => {
    const denial = unit.scope.check(destinationOf(server));
    if (denial && !refused.has(server.href)) {
      refused.add(server.href);
      unit.observe({ kind: 'refusal', data: refusalOf(server.href, denial, home.href) });
    }
    return !denial;
  };
  return {
    home,
    foundOn: home.href,
    chooseBase(servers) {
      const allowed = servers.filter(isInScope);
      // Behind a proxy, or on staging, a description often names a server other than the one it describes.
      return (
        allowed.find(({ origin }) => origin === home.origin) ?? allowed[0] ?? rebased(servers, home.origin)
      );
    },
  };
}
