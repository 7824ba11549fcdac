import type { Json } from '../../../../shared/readers/parse-json.js';
import type { Probe, ProbeResponse, Proof } from '../../../web/probing/probe.js';
import { isAlike } from '../../../web/probing/words.js';
import { findDifference, type Pair } from './differential.js';
import { showsNewError } from './quotes.js';

/**
 * Shows that an interpreter reads the input, by pairs of values that only it can tell apart.
 * @param what Names the pairs in the evidence.
 * @param controls Pairs that are spelt like the others, and that it cannot read.
 */
export async function proveByPairs(
  what: string,
  probe: Probe,
  newPair: () => Pair<Json>,
  controls: readonly Pair<Json>[],
): Promise<Proof | undefined> {
  const difference = await findDifference(probe, newPair, controls);
  if (!difference) return undefined;
  const [first, ...rest] = difference.responses;
  // The sign alone is shown: the rows around it are no part of the proof.
  const exhibit = ({ response, text }: ProbeResponse) => ({
    response,
    excerpt: text.toLowerCase().includes(difference.sign) ? `…${difference.sign}…` : undefined,
  });
  const summary = `${what} give different responses ("${difference.sign}"), alike in ten pairs sent in random order`;
  return { summary, exhibits: [exhibit(first), ...rest.map(exhibit)] };
}

/** Whether a value that should be valid is taken so. In another language it fails, if in other words than the quotes did. */
export async function isAccepted(value: string, broken: ProbeResponse, probe: Probe): Promise<boolean> {
  const probed = await probe.send(value);
  return !isAlike(probed, broken, value) && !showsNewError(probed, await probe.baseline());
}

export function mapPair({ yes, no }: Pair, write: (value: string) => string): Pair {
  return { yes: write(yes), no: write(no) };
}
