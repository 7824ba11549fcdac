import type { HttpResponse } from '../../../platform/net/http-message.js';
import type { CoverageNote, Unit } from '../../engine/step.js';
import { type Classification, classify, isSuccess } from '../classifier/classify.js';
import { haveSameFrame, isExactly } from '../classifier/compare.js';
import { layoutBeside } from '../classifier/known-pages.js';
import { isRich, profileOf } from '../classifier/profile.js';
import { resemblanceOf, sketchOf } from '../classifier/sketch.js';
import { MARKER_PREFIX } from '../pages/marker.js';
import { madeUpBeside } from '../pages/sibling.js';
import type { InsertionPoint } from '../requests/insertion-points.js';
import type { InputControls } from './input-controls.js';
import type { Probe } from './probe.js';
import { SharedResponses } from './shared-responses.js';

const MAX_ORIGINS_KEPT = 100;
const TRIES_AFTERWARDS = { page: 2, redirect: 5 };
/** Times and ids change a page's length by about this much. */
const LENGTH_NOISE = 40;
const LARGE_PAGE_BYTES = 8192;

interface OriginControls {
  madeUpPath?: Promise<HttpResponse>;
  /** The words and marks of the payloads that have passed in an ignored parameter, and so are not filtered. */
  unfiltered: Set<string>;
}

const controlsByScan = new WeakMap<Unit['gate'], Map<string, OriginControls>>();

/** Why an insertion point counts as not tested. An ordinary request must succeed before the probes and after them. */
export async function whyNotTested(
  input: InsertionPoint,
  probe: Probe,
  controls: InputControls,
): Promise<CoverageNote | undefined> {
  const { response: before } = await probe.baseline();
  const failure = failureOf(before, input, probe.unit) ?? (await catchAllOf(before, probe));
  if (failure) return gapOf(failure);

  // A last probe that got the ordinary page has shown as much as one more request would.
  const last = probe.sent.at(-1);
  const isInDoubt = last
    ? !isOfItsLength(last.response, before) &&
      !isExactly(last.response, before, last.value) &&
      !(probe.takesShortcuts && isRich(profileOf(before)) && isOrdinary(last.response, before))
    : // A page that has gone rejects any value too. The injection checks probe it all the same, and then ask.
      probe.isRejecting && !probe.unit.plan.steps.includes('vuln_scan');
  const askAgain = (): Promise<string | undefined> => whyLapsed(input, before, controls, probe.unit);
  const lapse = !isInDoubt
    ? undefined
    : await (probe.sharesResponses
        ? SharedResponses.of(probe.unit).controlAfter(probe.requestKey, probe.answeredAt, askAgain)
        : askAgain());
  if (lapse !== undefined)
    return {
      status: 'partial',
      reason: `After the probes, the ordinary request no longer succeeded: ${lapse}`,
    };

  // A retest asks this of every probe. A scan asks only of those that bring something new to the origin.
  const { unfiltered } = controlsOf(before.url, probe.unit);
  for (const { value, response } of probe.isRetest ? [] : probe.sent) {
    const parts = kindOfPayload(value, input).match(/\w+|\W/g) ?? [];
    if (
      parts.every((part) => unfiltered.has(part)) ||
      isOfItsLength(response, before) ||
      isExactly(response, before, value)
    )
      continue;
    if (await controls.isFiltered(value))
      return {
        status: 'skipped',
        reason: 'Not tested: a filter answers its probes. Let the scan past the firewall',
      };
    for (const part of parts) unfiltered.add(part);
  }
  return undefined;
}

/** Why the application can no longer be shown to answer the ordinary request. */
async function whyLapsed(
  input: InsertionPoint,
  before: HttpResponse,
  controls: InputControls,
  unit: Unit,
): Promise<string | undefined> {
  const landings = new Set<string>();
  for (let tries = TRIES_AFTERWARDS[before.isLanding ? 'redirect' : 'page']; ; tries--) {
    const after = await controls.ordinary();
    const failure = failureOf(after, input, unit);
    if (failure && tries === 1) return failure.reason;
    if (failure) continue;
    if (input.operation.method !== 'GET' || isOrdinary(after, before)) return undefined;
    // A link to a random page leads elsewhere each time, which a block does not.
    if (landsAlike(after, before) && landings.add(after.url.pathname).size > 1) return undefined;
    if (tries > 1) continue;
    // A fix needs the very page.
    const isOwn =
      !unit.onlyChecks &&
      (keepsOwnMarkup(after, before, unit) || (await readsInput(after, input, controls, unit)));
    return isOwn ? undefined : 'it got another page';
  }
}

/** As a list does that keeps the tab which another request chose. A block gives any value the same page. */
async function readsInput(
  after: HttpResponse,
  input: InsertionPoint,
  controls: InputControls,
  unit: Unit,
): Promise<boolean> {
  const other = await controls.withMadeUpValueAgain();
  const failure = failureOf(other, input, unit);
  return (!failure || failure.is === 'not-found') && !haveSameFrame(profileOf(after), profileOf(other));
}

function isOrdinary(response: HttpResponse, before: HttpResponse): boolean {
  return isOfItsLength(response, before) || haveSameFrame(profileOf(response), profileOf(before));
}

/** As a log does while it grows. A page in its place has at most the site's layout. */
function keepsOwnMarkup(after: HttpResponse, before: HttpResponse, { notes }: Unit): boolean {
  const profile = profileOf(before);
  const sketch = sketchOf(profile, layoutBeside(before.url, notes));
  const { structure, words } = resemblanceOf(profileOf(after), sketch);
  return structure && (isRich(profile) || words);
}

/** Both were redirected, to pages of one structure. */
function landsAlike(a: HttpResponse, b: HttpResponse): boolean {
  const [first, second] = [profileOf(a), profileOf(b)];
  return (
    !!a.isLanding && !!b.isLanding && haveSameFrame({ ...first, destination: second.destination }, second)
  );
}

/** What a payload is without the input's own value, its markers and its numbers. Empty for a harmless one. */
export function kindOfPayload(payload: string, { value }: InsertionPoint): string {
  const kind = payload.replace(value, '').replace(new RegExp(`${MARKER_PREFIX}[a-z]{6,7}|\\d+`, 'g'), '');
  return /[^\w-]/.test(kind) ? kind : '';
}

/** A response as long as a large ordinary page is taken to be that page, which avoids parsing most responses. */
function isOfItsLength({ status, body }: HttpResponse, ordinary: HttpResponse): boolean {
  const { length } = ordinary.body;
  return (
    status === ordinary.status && length >= LARGE_PAGE_BYTES && Math.abs(body.length - length) <= LENGTH_NOISE
  );
}

export function failureOf(
  response: HttpResponse,
  { operation: template }: InsertionPoint,
  { http }: Unit,
): Classification | undefined {
  const classification = classify(response, { expectsContent: http.hasIdentity(response.url) });
  // A sign-in form is sent made-up names, and has done its work by refusing them.
  const isRefusedName = template.purpose === 'sign-in form' && [400, 401, 422].includes(response.status);
  return isSuccess(classification) || classification.code === 'moved' || isRefusedName
    ? undefined
    : classification;
}

/** No value changed the page, and a path that does not exist gets it too. */
async function catchAllOf(
  ordinary: HttpResponse,
  { sent, unit }: Probe,
): Promise<Classification | undefined> {
  const isInert = sent.every(
    ({ response: { status, body } }) =>
      status === ordinary.status &&
      Math.abs(body.length - ordinary.body.length) <= LENGTH_NOISE &&
      !body.includes(MARKER_PREFIX),
  );
  if (!isInert || ordinary.request.url.pathname === '/' || ordinary.isLanding) return undefined;
  const known = controlsOf(ordinary.url, unit);
  known.madeUpPath ??= unit.http.send({ url: madeUpBeside(new URL('/', ordinary.url)) }, { isControl: true });
  const notFound = await known.madeUpPath.catch(() => {
    known.madeUpPath = undefined;
    return undefined;
  });
  const classification = classify(ordinary, { notFound });
  return classification.code === 'catch-all' ? classification : undefined;
}

function controlsOf({ origin }: URL, { gate }: Unit): OriginControls {
  const byOrigin = controlsByScan.get(gate) ?? new Map<string, OriginControls>();
  const controls = byOrigin.get(origin) ?? { unfiltered: new Set<string>() };
  controlsByScan.set(gate, byOrigin.set(origin, controls));
  if (byOrigin.size > MAX_ORIGINS_KEPT) byOrigin.delete(byOrigin.keys().next().value ?? '');
  return controls;
}

function gapOf({ is, code, reason }: Classification): CoverageNote {
  if (code === 'busy') return { status: 'failed', reason: `Not tested: ${reason}` };
  const isBlocked = is === 'sign-in-wall' || is === 'filter';
  return {
    status: 'skipped',
    reason: isBlocked
      ? `Access denied: ${reason} (see -H)`
      : `Not tested, as even its ordinary request fails: ${reason}`,
  };
}
