import { ANONYMOUS } from '../../../shared/contracts/sign-in.js';
import { decodeFile } from '../../../shared/readers/decode-file.js';
import type { Task } from '../../engine/step.js';
import { type Candidate, candidateSchema, describeCandidate } from '../../web/api/candidate.js';
import { looksLikeOpenApi, versionLineOf } from '../../web/api/description.js';
import { ACCEPT_JSON, isSuccess, unservedGap } from '../../web/api/fetch.js';
import { isBusy } from '../../web/classifier/classify.js';
import { evidenceOf } from '../../web/pages/evidence.js';
import { publicDescription } from './checks/registry.js';

/** Asks again, as an anonymous user, for a description that the scan has read. */
export const descriptionTask: Task<Candidate> = {
  id: 'api_security.description',
  step: 'api_security',
  input: candidateSchema,
  checks: [publicDescription.id],
  retest: { isExposure: true },
  concurrency: { total: 16, perHost: 4 },
  describe: describeCandidate,

  async run({ url }, unit) {
    const request = { url: new URL(url), headers: { accept: ACCEPT_JSON }, as: ANONYMOUS };
    const response = await unit.http.send(request, { wantsBody: isSuccess });
    if (isBusy(response)) return unit.cover(unservedGap(response));
    const text = decodeFile(response.body);
    if (!looksLikeOpenApi(text)) return;
    const summary = 'The description is served without credentials';
    unit.report(publicDescription, {
      location: url,
      evidence: evidenceOf(summary, [{ response, excerpt: versionLineOf(text) }], unit.redactor),
    });
  },
};
