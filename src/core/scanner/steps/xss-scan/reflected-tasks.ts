import { hasScripts } from '../../web/browser/rendered-pages.js';
import { newMarker } from '../../web/pages/marker.js';
import { ambientTask } from '../../web/probing/ambient-task.js';
import { inputTask } from '../../web/probing/input-task.js';
import type { InputCheck, Probe, Proof } from '../../web/probing/probe.js';
import { type InsertionPoint, isAmbient, markerOfRead } from '../../web/requests/insertion-points.js';
import { isWrite } from '../../web/requests/request-template.js';
import { type Breakout, commonElements, element } from './breakouts.js';
import { contentInjection, reflectedXss } from './checks/registry.js';
import { testContainment } from './containment.js';
import { domEchoTask, isWithinReach } from './dom-echo-task.js';
import { type Echo, echoIn, findEscape, type Look, lookAtResponses, lookWith, mayEscape } from './escape.js';
import { findOpenCallback } from './jsonp.js';
import { showResponse } from './views.js';

const WHERE = 'in the response';
const QUOTES = `'"`;

/** For a page that repeats only what it rejects, or only the tags in a value. A write may store it, and so gets less. */
function oddValueOf({ operation: template }: InsertionPoint): Breakout {
  return (marker) => element(marker) + (isWrite(template) ? '' : commonElements(marker)) + QUOTES;
}

const reflectedCheck: InputCheck = {
  ...reflectedXss,
  needsEcho: true,
  accepts: () => true,
  async run(input, probe) {
    const show = showResponse(input, probe);
    const look = lookAtResponses(show);
    const plain = plainMarkerOf(input);
    const probed = await show(plain);
    const control = echoIn(probed, plain);
    const isKnownToFail = probe.takesShortcuts ? await testContainment(look, control) : undefined;
    const proof = probed.text.toLowerCase().includes(plain)
      ? ((await findEscape(look, control, 'script', WHERE, { isKnownToFail })) ??
        (await findOpenCallback(show, probed, plain)))
      : mayHideEcho(input, probe) && (await findHiddenEcho(look, control, oddValueOf(input)));
    // No link or form of another site can set a cookie or a header, so such a flaw needs a second one.
    if (proof) return probe.found(isAmbient(input) ? { ...proof, severity: 'low' } : proof);
    if (probe.isRetest || isAmbient(input) || input.in === 'file') return undefined;

    if (mayEscape(control, 'content')) probe.unit.enqueue(contentTask, input);
    if (isWithinReach(control) && hasScripts({ isDocument: true, text: probed.text }))
      probe.unit.enqueue(domEchoTask, {
        input,
        isLarge: probe.takesShortcuts,
        isInScript: control.reflections.some((one) => 'code' in one),
      });
    return undefined;
  },
};

const contentCheck: InputCheck = {
  ...contentInjection,
  async run(input, probe) {
    const look = lookAtResponses(showResponse(input, probe));
    const plain = plainMarkerOf(input);
    const proof = await findEscape(look, await look(plain, plain), 'content', WHERE);
    return proof && probe.found(proof);
  },
};

export const reflectedTask = inputTask({
  id: 'xss_scan.reflected',
  step: 'xss_scan',
  checks: [reflectedCheck],
  triesOtherMethod: true,
});
export const ambientReflectedTask = ambientTask(reflectedTask);

/** Only for the inputs that were seen in a style or at the start of such a URL. */
export const contentTask = inputTask({ id: 'xss_scan.content', step: 'xss_scan', checks: [contentCheck] });

function plainMarkerOf(input: InsertionPoint): string {
  return isWrite(input.operation) ? newMarker() : markerOfRead(input);
}

/** A large application is asked only where that is cheap, or where a number may reach a database's error message. */
function mayHideEcho({ value }: InsertionPoint, probe: Probe): boolean {
  return !probe.takesShortcuts || probe.isBatched || /^\d+$/.test(value);
}

async function findHiddenEcho(look: Look, control: Echo, oddValue: Breakout): Promise<Proof | undefined> {
  const odd = await lookWith(look, oddValue);
  const probe = odd.proofOf('script');
  const repeat = probe && (await lookWith(look, oddValue)).proofOf('script');
  if (probe && repeat) {
    const summary = 'The response repeats the value only if it holds quotes or tags, and then as markup';
    return { summary, exhibits: [probe, control.exhibit, repeat] };
  }
  // Escaped text is as far as most error pages go.
  if (odd.reflections.every(({ context }) => context === 'text')) return undefined;
  const lookAtError: Look = (value, marker) => look(value + QUOTES, marker);
  return findEscape(
    lookAtError,
    await lookWith(lookAtError, (marker) => marker),
    'script',
    'in an error page',
  );
}
