import type { HttpRequest, HttpResponse } from '../../../platform/net/http-message.js';
import { ANONYMOUS } from '../../../shared/contracts/sign-in.js';
import type { Unit } from '../../engine/step.js';
import { probeResponseOf } from '../../web/probing/probe.js';
import { signsOf } from '../../web/probing/words.js';

// A word that comes and goes at random survives this many pairs once in 65,000 times.
const PAIRS = 8;
const GENERATED = /(?<![\w+/=-])(?=[\w+/=-]{8})(?=[\w+/=-]*?(?:\d|[a-z][A-Z][a-z]*[A-Z]))[\w+/=-]+/g;

/**
 * Asks with the credentials that a browser would send across sites, and without any. Gives a pair of the responses if
 * each of the first kind succeeded, and held something that none of the second did.
 */
export async function findPrivateResponse(
  request: HttpRequest,
  unit: Unit,
): Promise<[credentialed: HttpResponse, anonymous: HttpResponse] | undefined> {
  const ask = (isCrossSite: boolean): Promise<HttpResponse> =>
    unit.http.send({ ...request, as: ANONYMOUS, isCrossSite });
  let signs: string[] | undefined;

  for (let round = 1; ; round++) {
    // The order turns, so that neither the clock nor a page that alternates follows the credentials.
    const isCredentialedFirst = round % 2 === 1;
    const [earlier, later] = [await ask(isCredentialedFirst), await ask(!isCredentialedFirst)];
    const [credentialed, anonymous] = isCredentialedFirst ? [earlier, later] : [later, earlier];
    if (credentialed.status >= 300) return undefined;

    const [ours, theirs] = [contentOf(credentialed, unit), contentOf(anonymous, unit)];
    signs = (signs ?? [...ours]).filter((sign) => ours.has(sign) && !theirs.has(sign));
    if (signs.length === 0) return undefined;
    if (round === PAIRS) return [credentialed, anonymous];
  }
}

/** A nonce may last as long as the session, so generated values count by their number alone. */
function contentOf(response: HttpResponse, unit: Unit): Set<string> {
  let count = 0;
  const text = probeResponseOf(response, unit).text.replace(GENERATED, () => ` generated${++count} `);
  return signsOf({ response, text });
}
