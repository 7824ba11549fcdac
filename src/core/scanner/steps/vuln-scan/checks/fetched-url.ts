// One URL of the listener tests an input for both request forgery and remote inclusion.

import { type Probe, type ProbeResponse, probeResponseOf } from '../../../web/probing/probe.js';
import { sendTemplate } from '../../../web/probing/sender.js';
import { SharedResponses } from '../../../web/probing/shared-responses.js';
import { type InsertionPoint, withIgnoredParameter } from '../../../web/requests/insertion-points.js';
import { assertSilenceCounts, type CalledBack, findCall, type Lure } from './called-back.js';

const URL_VALUE = /^(?:https?:)?\/\/./i;
const HOST_VALUE = /^(?:localhost|(?:[a-z\d-]+\.)+(?:[a-z]{2,}|\d+))(?::\d+)?(?:\/|$)/i;
const NAMES_A_URL =
  /ur[il]s?(?![a-z])|hook|callback|endpoint|feed|fetch|proxy|remote|avatar|^(?:link|src|href|image|source)$/i;
const NAMES_A_HOST = /host|domain|server|^(?:site|address|target)$/i;
const NAMES_A_FILE = /file|path|include|template|^(?:page|doc|document|module|load|view|dest)$/i;
/** These lead a browser, and no server. */
const NAMES_A_WAY_BACK =
  /redir|return|refer|next|back(?:_?ur[il])?$(?<!callback(?:_?ur[il])?)|continue|goto/i;

const fetchesByProbe = new WeakMap<Probe, Promise<CalledBack | undefined>>();

/** Whether the input looks made to hold a URL that the server requests. */
export function seemsFetched({ name, value }: InsertionPoint): boolean {
  return (URL_VALUE.test(value) || NAMES_A_URL.test(name)) && !NAMES_A_WAY_BACK.test(name);
}

export function mayBeFetched(input: InsertionPoint): boolean {
  const { name, value } = input;
  if (input.in === 'path' || /^\d+$/.test(value)) return URL_VALUE.test(value);
  return seemsFetched(input) || NAMES_A_HOST.test(name) || NAMES_A_FILE.test(name);
}

/** The call that a URL in this input brought. */
export function findFetch(
  input: InsertionPoint,
  probe: Probe,
  isPatient = false,
): Promise<CalledBack | undefined> {
  const fetched = fetchesByProbe.get(probe) ?? lookForFetch(input, probe, isPatient);
  fetchesByProbe.set(probe, fetched);
  return fetched;
}

/** Whether the listener's reply was run as PHP, which alone works out its multiplication. */
export function isExecuted({ first, repeat }: CalledBack): boolean {
  return [first, repeat].every((attempt) => attempt?.probed.text.includes(attempt.callback.reply.product));
}

async function lookForFetch(
  input: InsertionPoint,
  probe: Probe,
  isPatient: boolean,
): Promise<CalledBack | undefined> {
  const find = (): Promise<CalledBack | undefined> =>
    findCall(input, probe, luresOf(input, probe), isPatient);
  if (probe.isBatched && !isPatient) {
    const key = `${probe.requestKey} batched ${input.name} fetch`;
    if (!(await SharedResponses.of(probe.unit).verdict(key, async () => (await find()) !== undefined)))
      return undefined;
  }
  const fetched = await find();
  if (!fetched) await assertSilenceCounts(input, probe);
  return fetched;
}

function luresOf(input: InsertionPoint, probe: Probe): Lure[] {
  const { name, value, operation: original } = input;
  const sendIgnored = async (text: string): Promise<ProbeResponse> => {
    const template = withIgnoredParameter(input, text);
    return probeResponseOf(
      await sendTemplate(template, probe.unit, { original, isControl: true }),
      probe.unit,
    );
  };
  const lure = (form: 'url' | 'address'): Lure => ({
    name: form,
    send: (callback) => probe.send(callback[form]),
    sendControl: (callback) => sendIgnored(callback[form]),
  });
  // The application may put a scheme in front of the value.
  const takesHost =
    !URL_VALUE.test(value) && (NAMES_A_HOST.test(name) || (!probe.takesShortcuts && HOST_VALUE.test(value)));
  return takesHost ? [lure('url'), lure('address')] : [lure('url')];
}
