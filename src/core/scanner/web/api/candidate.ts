import * as z from 'zod';
import { hostOf } from '../../../platform/net/host.js';
import type { HttpResponse } from '../../../platform/net/http-message.js';
import type { CoverageNote, Quota, UnitDescription } from '../../engine/step.js';
import { isBusy } from '../classifier/classify.js';
import { unservedGap } from './fetch.js';

const CANDIDATES_PER_ORIGIN = 100;

/** A URL that may be a description or a GraphQL service. */
export const candidateSchema = z.object({ url: z.string() });
export type Candidate = z.infer<typeof candidateSchema>;

export function describeCandidate({ url }: Candidate): UnitDescription {
  return { host: hostOf(url), place: url };
}

export function candidateQuotas({ url }: Candidate): Quota[] {
  const reason = `Only ${CANDIDATES_PER_ORIGIN} possible API descriptions of an origin are fetched`;
  return [{ place: `${new URL(url).origin}/…`, limit: CANDIDATES_PER_ORIGIN, reason }];
}

/** The coverage of a candidate that turned out to be neither. */
export function coverageOfMiss(response: HttpResponse): CoverageNote {
  if (isBusy(response)) return unservedGap(response);
  const isBlocked = response.status === 401 || response.status === 403;
  if (isBlocked)
    return { status: 'skipped', reason: `Access denied: the server answered ${response.status} (see -H)` };
  return { status: 'completed' };
}

export function coverageOfReading({ omissions }: { omissions: readonly string[] }): CoverageNote {
  if (omissions.length === 0) return { status: 'completed' };
  return { status: 'partial', reason: `Not all of it was read: ${omissions.join('; ')}` };
}
