import { randomInt } from 'node:crypto';
import type { Json } from '../../../../shared/readers/parse-json.js';
import type { Probe, ProbeResponse } from '../../../web/probing/probe.js';
import { signsOf } from '../../../web/probing/words.js';
import { asText } from '../../../web/requests/insertion/slot.js';

// A page that changes at random keeps a false difference through this many pairs about once in 500,000 times.
const PAIRS = 10;
/** Late enough for most noise to have dropped out, and early enough to spare an echo the other pairs. */
const CONTROLS_AFTER_PAIR = 2;
const PLAIN_SIGN = /^(?:(?:status|path|value shown) .*|\p{L}{1,14}|\d{1,4})$/u;

export interface Pair<Value = string> {
  yes: Value;
  no: Value;
}

export interface PairDifference {
  /** The first pair, and the last. */
  responses: [ProbeResponse, ProbeResponse, ProbeResponse, ProbeResponse];
  /** A word, or a status, that came with every yes and no no, or the other way round. */
  sign: string;
}

/**
 * Sends fresh pairs of values in random order, and keeps the words that tell every yes from every no.
 * Time stamps, tokens and rotating content drop out within a pair or two, which ends the test.
 * @param controls Pairs that are spelt like the others, and of which no value can be evaluated.
 */
export async function findDifference(
  probe: Probe,
  newPair: () => Pair<Json>,
  controls: readonly Pair<Json>[],
): Promise<PairDifference | undefined> {
  let signs: Map<string, boolean> | undefined;
  let first: [ProbeResponse, ProbeResponse] | undefined;

  for (let round = 1; ; round++) {
    const pair = newPair();
    const isYesFirst = randomInt(2) === 0;
    const earlier = await probe.send(isYesFirst ? pair.yes : pair.no);
    const later = await probe.send(isYesFirst ? pair.no : pair.yes);
    const [yes, no] = isYesFirst ? [earlier, later] : [later, earlier];
    first ??= [yes, no];

    const echoes = `${asText(pair.yes)} ${asText(pair.no)}`;
    const signsIn = (probed: ProbeResponse): Set<string> =>
      signsOf(probed, echoes).add(`value shown ${probe.timesShown(probed)} times`);
    const [ofYes, ofNo] = [signsIn(yes), signsIn(no)];
    const candidates = signs
      ? [...signs]
      : [...ofYes, ...ofNo].map((word): [string, boolean] => [word, ofYes.has(word)]);
    signs = new Map(
      candidates.filter(([word, isOfYes]) => ofYes.has(word) === isOfYes && ofNo.has(word) !== isOfYes),
    );

    if (signs.size === 0) return undefined;
    // What tells these apart too follows the spelling, as a filter or a mangled echo does.
    const ofControl = async (value: Json): Promise<Set<string>> => signsIn(await probe.send(value));
    for (const control of round === CONTROLS_AFTER_PAIR ? controls : []) {
      const [ofYesControl, ofNoControl] = [await ofControl(control.yes), await ofControl(control.no)];
      for (const [word, isOfYes] of signs) {
        if (ofYesControl.has(word) === isOfYes && ofNoControl.has(word) !== isOfYes) signs.delete(word);
      }
    }
    if (signs.size === 0) return undefined;
    if (round < PAIRS) continue;
    // A page that alternates follows the order of the pairs once in 512 times, but never answers alike twice running.
    for (const value of [pair.yes, pair.yes, pair.no, pair.no]) {
      const shown = signsIn(await probe.send(value));
      for (const [word, isOfYes] of signs) {
        if (shown.has(word) !== (isOfYes === (value === pair.yes))) signs.delete(word);
      }
    }
    if (signs.size === 0) return undefined;
    // It goes into the report, so it must not be a row's key or hash.
    const sign = [...signs.keys()].find((word) => PLAIN_SIGN.test(word)) ?? 'a value that is not shown';
    return { responses: [...first, yes, no], sign };
  }
}
