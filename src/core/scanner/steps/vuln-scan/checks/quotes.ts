// One probe with both quotes breaks a string in any language. The checks share it, and go on only if it shows something.

import { isExactly } from '../../../web/classifier/compare.js';
import type { Probe, ProbeResponse } from '../../../web/probing/probe.js';
import { SharedResponses } from '../../../web/probing/shared-responses.js';
import { isAlike } from '../../../web/probing/words.js';
import { type InsertionPoint, markerOfRead } from '../../../web/requests/insertion-points.js';

const ERROR_WORD = /error|exception|warning|invalid|unexpected/gi;

export interface QuoteEffect {
  broken: ProbeResponse;
  /** The page is not the ordinary one: something broke, or the value no longer finds its record. */
  differs: boolean;
  isError: boolean;
}

/** Most checks ask, and comparing large pages is slow. */
const effects = new WeakMap<ProbeResponse, QuoteEffect>();

export function sendQuotes(input: InsertionPoint, probe: Probe): Promise<ProbeResponse> {
  return sendInTurn('quotes', input, probe);
}

/** A second response to the same probe, which shows what the page changes by itself. */
export function repeatQuotes(input: InsertionPoint, probe: Probe): Promise<ProbeResponse> {
  return sendInTurn('quotes again', input, probe);
}

function sendInTurn(turn: string, { name, value }: InsertionPoint, probe: Probe): Promise<ProbeResponse> {
  const send = (): Promise<ProbeResponse> => probe.once(turn, () => probe.send(`${value}'"`));
  return probe.isBatched ? sendOnceInBatches(`${name} ${turn}`, probe, send) : send();
}

/** A batch ends at any response but the ordinary one, so that stands for what an earlier check's batch got. */
async function sendOnceInBatches(
  name: string,
  probe: Probe,
  send: () => Promise<ProbeResponse>,
): Promise<ProbeResponse> {
  let own: ProbeResponse | undefined;
  await SharedResponses.of(probe.unit).verdict(`${probe.requestKey} batched ${name}`, async () => {
    own = await send();
    return true;
  });
  return own ?? probe.baseline();
}

/** Whether the quotes change the page, as they would by breaking a statement or a command, or by naming no file. */
export async function quotesHaveEffect(input: InsertionPoint, probe: Probe): Promise<boolean> {
  if (probe.isRejecting && input.in === 'path') return false;
  const [baseline, broken] = [await probe.baseline(), await sendQuotes(input, probe)];
  return (
    !isExactly(broken.response, baseline.response, input.value) ||
    probe.timesShown(broken) !== probe.timesShown(baseline)
  );
}

export async function effectOfQuotes(input: InsertionPoint, probe: Probe): Promise<QuoteEffect> {
  const [baseline, broken] = [await probe.baseline(), await sendQuotes(input, probe)];
  const known = effects.get(broken);
  if (known) return known;
  const differs = !isAlike(baseline, broken, input.value);
  const effect = { broken, differs, isError: differs && showsNewError(broken, baseline) };
  effects.set(broken, effect);
  return effect;
}

export function showsNewError(probed: ProbeResponse, baseline: ProbeResponse): boolean {
  if (probed.response.status >= 500 && baseline.response.status < 500) return true;
  const countIn = ({ text }: ProbeResponse): number => text.match(ERROR_WORD)?.length ?? 0;
  return probed.response.status !== 404 && countIn(probed) > countIn(baseline);
}

/** Whether it is the quotes that the page minds, and not just any value but the ordinary one. */
export async function mindsQuotes(input: InsertionPoint, probe: Probe): Promise<boolean> {
  const { broken, differs, isError } = await effectOfQuotes(input, probe);
  if (!(probe.takesShortcuts ? isError : differs)) return false;
  const madeUp = await probe.sendMarker();
  return probe.takesShortcuts
    ? showsNewError(broken, madeUp)
    : madeUp.response.status !== broken.response.status ||
        !isAlike(madeUp, broken, `${input.value} ${markerOfRead(input)}`);
}
