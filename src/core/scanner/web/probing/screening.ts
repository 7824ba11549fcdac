import type { HttpResponse } from '../../../platform/net/http-message.js';
import type { CoverageNote } from '../../engine/step.js';
import { isRich, profileOf } from '../classifier/profile.js';
import { sampleOf } from '../classifier/sketch.js';
import { MARKER } from '../pages/marker.js';
import { type InsertionPoint, isAmbient, markerOfRead } from '../requests/insertion-points.js';
import { CommonParameters, ROUTES_PROBED } from './common-parameters.js';
import { failureOf } from './input-coverage.js';
import { keyOfPoint, Peers, type Values } from './peers.js';
import type { InputCheck, Probe } from './probe.js';
import { SharedResponses } from './shared-responses.js';

const MIN_TELLING_BYTES = 2048;
const REJECTIONS = [400, 404, 405, 422];
/** These come before any value is read. */
const REFUSALS = [401, 403, 405];
/** Once this many requests have failed in one way whatever their values, the next are taken to do so too. */
const SAMPLES_OF_A_FAILURE = 10;

const LEFT_OUT = {
  rejecting:
    'Not tested: the application rejects any made-up value here, so only the flaws that a lookup can have were probed',
  common: `Deduplicated: this parameter behaves as it does on ${ROUTES_PROBED} other routes, where it is probed`,
  unhinted:
    'Not tested: in a large application, this flaw is probed only where a name, a value or the stack hints at it',
};

/**
 * Cheap questions that come before the probes of a read. The parameters whose values do not change the page are
 * probed together, and one by one only if that shows anything.
 */
export class Screening {
  private readonly peers: Peers;
  private readonly common: CommonParameters;

  constructor(
    private readonly input: InsertionPoint,
    private readonly probe: Probe,
    private readonly ordinary: HttpResponse,
  ) {
    this.peers = new Peers(input, probe, ordinary);
    this.common = new CommonParameters(this.peers, probe.unit);
  }

  /** Why the check need not run: it is left out, or has found nothing in a request shared with other parameters. */
  async judge(check: InputCheck, task: string): Promise<CoverageNote | 'cleared' | undefined> {
    const { input, probe } = this;
    if (await this.isUnreachable()) {
      const isTried = !REFUSALS.includes(this.ordinary.status) && check.triesFailingRequest?.(input);
      return isTried ? undefined : leftOut('rejecting');
    }
    probe.isRejecting = await this.isRejecting();
    if (probe.isRejecting && !check.triesRejectingInput?.(input)) return leftOut('rejecting');
    const shortcut = await this.shortcutFor(check, input);
    if (shortcut) return leftOut(shortcut);
    return !probe.isRejecting && (await this.isClearedWithPeers(check, task)) ? 'cleared' : undefined;
  }

  noteFlaw(): void {
    this.common.suspect(this.input);
  }

  private async shortcutFor(
    check: InputCheck,
    point: InsertionPoint,
  ): Promise<'unhinted' | 'common' | undefined> {
    if (!this.probe.takesShortcuts) return undefined;
    if (check.isHintedAt?.(point, this.ordinary) === false) return 'unhinted';
    // Each page writes the value out in its own way.
    if (check.needsEcho && (await this.peers.isInert(point)) && (await this.peers.isEchoed(point)))
      return undefined;
    return (await this.common.has(point)) ? 'common' : undefined;
  }

  /** The ordinary request fails, and odd values fail alike, so nothing is there to probe. */
  private async isUnreachable(): Promise<boolean> {
    const { peers, probe, ordinary } = this;
    if (!probe.takesShortcuts || !failureOf(ordinary, this.input, probe.unit)) return false;
    return peers.verdict('unreachable', async () => {
      const { url, status } = ordinary;
      const failure = `${url.origin} ${status} ${sampleOf(profileOf(ordinary).structure)}`;
      const { unreachable } = SharedResponses.of(probe.unit);
      if ((unreachable.get(failure) ?? 0) >= SAMPLES_OF_A_FAILURE) return true;

      const values: Values = peers.all.map((point) => [point, `${point.value}-${markerOfRead(point)}'"`]);
      const response = await peers.send(values);
      const isRefusedToo = status < 500 && response.status >= 400 && response.status < 500;
      const isUnchanged =
        (isRefusedToo || peers.isOrdinary(response, values)) && !showsMarker(response, peers.all);
      unreachable.set(failure, isUnchanged ? (unreachable.get(failure) ?? 0) + 1 : -Infinity);
      return isUnchanged;
    });
  }

  /** A made-up value gets a client error or is sent elsewhere, as a router or a lookup gives it. */
  private isRejecting(): Promise<boolean> {
    const { peers, input, ordinary } = this;
    return peers.verdict(`rejecting ${keyOfPoint(input)}`, async () => {
      if (!this.probe.takesShortcuts || ordinary.status >= 400 || (await peers.isInert(input))) return false;
      const response = await peers.sendMarker(input);
      const isSentAway = response.isLanding && !ordinary.isLanding;
      return (isSentAway || REJECTIONS.includes(response.status)) && !showsMarker(response, [input]);
    });
  }

  private async isClearedWithPeers(check: InputCheck, task: string): Promise<boolean> {
    const { peers, input, ordinary } = this;
    const isTelling =
      isAmbient(input) ||
      isRich(profileOf(ordinary)) ||
      (this.probe.takesShortcuts && ordinary.body.length >= MIN_TELLING_BYTES);
    // A bare answer may be the same even where one bad value keeps another from being used.
    if (peers.all.length < 2 || !isTelling || !(await peers.isInert(input))) return false;
    return peers.verdict(`${task} ${check.id} ${check.technique}`, async () => {
      const due: InsertionPoint[] = [];
      for (const point of await peers.inert()) if (!(await this.shortcutFor(check, point))) due.push(point);
      return due.length > 1 && peers.findsNothing(check, due);
    });
  }
}

function leftOut(why: keyof typeof LEFT_OUT): CoverageNote {
  return { status: 'skipped', reason: LEFT_OUT[why] };
}

/** In a page, other than in a path that the page has percent-encoded. */
function showsMarker(response: HttpResponse, points: readonly InsertionPoint[]): boolean {
  if (profileOf(response).format !== 'html') return false;
  const [text, markers] = [response.body.toString('latin1'), points.map(markerOfRead)];
  return [...text.matchAll(MARKER)].some(
    ({ index, 0: marker }) =>
      markers.includes(marker.toLowerCase()) &&
      !/%2F[\w%.-]*$/i.test(text.slice(Math.max(0, index - 200), index)),
  );
}
