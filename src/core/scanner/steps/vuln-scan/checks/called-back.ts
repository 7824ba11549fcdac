// Shows a flaw by the call that it makes to the scan's listener.

import type { Callback, TimedCall } from '../../../engine/callbacks.js';
import type { Detection } from '../../../engine/check.js';
import { placeOf } from '../../../web/probing/input-task.js';
import { type InputCheck, type Probe, type ProbeResponse, showing } from '../../../web/probing/probe.js';
import { Inconclusive } from '../../../web/probing/run-checks.js';
import type { InsertionPoint } from '../../../web/requests/insertion-points.js';

/** The task that a late call starts. */
export const LATE_CALL_TASK = 'vuln_scan.late-call';

/** A call that is made while the request is served has arrived before its response. */
const WAIT_MS = { atOnce: 0, again: 2000, patiently: 6000, atMost: 30_000 };

/** @param isPatient Waits for a call that a queue or a timer makes after the response. */
export interface CallbackCheck extends InputCheck {
  run(input: InsertionPoint, probe: Probe, isPatient?: boolean): Promise<Detection | undefined>;
}

/** One way to hand the target a URL. */
export interface Lure {
  /** Tells it from the other lures for the same input. */
  name: string;
  send(callback: Callback): Promise<ProbeResponse>;
  /** Sends the URL alike, where the flaw does not read it. A call for that is someone else's, such as a gateway's. */
  sendControl(callback: Callback): Promise<ProbeResponse>;
}

export interface Attempt {
  callback: Callback;
  probed: ProbeResponse;
}

export interface CalledBack {
  call: TimedCall;
  first: Attempt;
  control: Attempt;
  /** Unset if only one probe was ever answered. */
  repeat?: Attempt;
}

/** The first lure that gets a call, unless its control gets one too. */
export async function findCall(
  input: InsertionPoint,
  probe: Probe,
  lures: readonly Lure[],
  isPatient: boolean,
): Promise<CalledBack | undefined> {
  const { callbacks, signal, earlier } = probe.unit;
  const attempt = async (send: Lure['send']): Promise<Attempt> => {
    const callback = await callbacks.issue(new URL(input.operation.url));
    return { callback, probed: await send(callback) };
  };
  const callOf = async ({ callback }: Attempt, waitMs: number): Promise<TimedCall | undefined> => {
    const calls = await callback.calls(waitMs, signal);
    return calls.find(({ protocol }) => protocol === 'http') ?? calls[0];
  };

  const sent = [];
  for (const lure of lures) {
    const label = `${placeOf(input)} ${lure.name}`;
    const late = probe.isRetest ? undefined : callbacks.lateCall(label);
    const first = await attempt(lure.send);
    sent.push({ lure, label, late, first });
    if (await callOf(first, WAIT_MS.atOnce)) break;
  }

  const startedAt = performance.now();
  // The last is the one that has been answered, if any has.
  for (const { lure, label, late, first } of sent.toReversed()) {
    const known = late ?? earlier?.control?.call;
    const mayCome = isPatient && !probe.isBatched && isTaken(first);
    const waitMs = Math.max(known ? waitFor(known) : 0, mayCome ? WAIT_MS.patiently : 0);
    const prompt = await callOf(first, Math.max(0, startedAt + waitMs - performance.now()));
    const seen = prompt ?? late;
    if (!seen) {
      if (!probe.isRetest) first.callback.onLateCall({ label, task: LATE_CALL_TASK, input });
      continue;
    }
    const control = await attempt(lure.sendControl);
    const repeat = prompt && (await attempt(lure.send));
    const isRepeated = repeat && (await callOf(repeat, waitFor(seen)));
    if (await callOf(control, WAIT_MS.atOnce)) continue;
    const call = (await callOf(first, WAIT_MS.atOnce)) ?? seen;
    return { call, first, control, repeat: isRepeated ? repeat : undefined };
  }
  return undefined;
}

/** In a retest of a flaw that a call showed, silence means nothing unless a call could have come. */
export async function assertSilenceCounts(
  { operation: template }: InsertionPoint,
  probe: Probe,
): Promise<void> {
  const { callbacks, earlier } = probe.unit;
  const call = earlier?.control?.call;
  if (!call) return;
  if (call.delayMs > WAIT_MS.atMost)
    throw new Inconclusive(
      `No call came, but the first one took ${secondsOf(call)} s, and a retest waits less`,
    );
  if (!(await callbacks.isReachableFrom(new URL(template.url), call.isLocal))) {
    throw new Inconclusive(
      'No call came, but nothing shows that the target can reach the callback listener, so a firewall may have stopped it',
    );
  }
}

/** @param did What the target did with the URL, as in "fetched the URL in this input". */
export function detectionOf(
  { call, first, control, repeat }: CalledBack,
  did: string,
  probe: Probe,
): Detection {
  const { protocol, method, from, userAgent, delayMs, isLocal } = call;
  const client = userAgent === '' ? '' : ` (${userAgent})`;
  const got = `the listener got ${protocol === 'http' ? `a ${method} request` : 'a DNS query'} from ${from}${client} after ${secondsOf(call)} s`;
  const again = repeat
    ? 'A repeat with a new URL was answered too'
    : 'No call came for a repeat in the time given';
  const exhibit = ({ probed, callback }: Attempt) => showing(probed, callback.reply.marker);
  const detection = probe.found({
    summary: `The server ${did}: ${got}. ${again}, and none came for a control`,
    exhibits: [exhibit(first), exhibit(control), ...(repeat ? [exhibit(repeat)] : [])],
    confidence: repeat ? 'confirmed' : 'likely',
  });
  return { ...detection, call: { delayMs, isLocal } };
}

export function patiently(check: CallbackCheck): InputCheck {
  return { ...check, run: (input, probe) => check.run(input, probe, true) };
}

/** A URL that is refused, or handed to the browser, is not fetched later. */
function isTaken({ callback, probed: { response } }: Attempt): boolean {
  return response.status < 400 && !String(response.headers.location).includes(callback.address);
}

function waitFor({ delayMs }: Pick<TimedCall, 'delayMs'>): number {
  return Math.min(WAIT_MS.again + 2 * delayMs, WAIT_MS.atMost);
}

function secondsOf({ delayMs }: Pick<TimedCall, 'delayMs'>): string {
  return (delayMs / 1000).toFixed(1);
}
