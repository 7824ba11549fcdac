import { setImmediate } from 'node:timers/promises';
import { NetError } from '../../../platform/net/errors.js';
import type { HttpResponse } from '../../../platform/net/http-message.js';
import type { Json } from '../../../shared/readers/parse-json.js';
import type { Unit } from '../../engine/step.js';
import { haveSameWords, isExactly } from '../classifier/compare.js';
import { isRich, profileOf } from '../classifier/profile.js';
import { sampleOf } from '../classifier/sketch.js';
import { MARKER } from '../pages/marker.js';
import { asText } from '../requests/insertion/slot.js';
import {
  type InsertionPoint,
  insertionPointsOf,
  isAmbient,
  markerOfRead,
  withValue,
} from '../requests/insertion-points.js';
import type { RequestTemplate } from '../requests/request-template.js';
import { failureOf } from './input-coverage.js';
import { type InputCheck, Probe } from './probe.js';
import { sendTemplate } from './sender.js';
import { SharedResponses } from './shared-responses.js';

/** With fewer parameters, asking for all at once saves too little when it fails. */
const MIN_ASKED_AT_ONCE = 3;
/** A probe asks for a pause of one second. */
const MAX_DELAY_MS = 900;

const MIN_TELLING_BYTES = 2048;
/** Of a response whose content is not read, only the length can be compared. */
const LENGTH_NOISE = 40;
const REJECTIONS = [400, 404, 405, 422];
/** These come before any value is read. */
const REFUSALS = [401, 403, 405];
/** Once this many requests have failed in one way whatever their values, the next are taken to do so too. */
const SAMPLES_OF_A_FAILURE = 10;

type Values = readonly (readonly [point: InsertionPoint, value: Json])[];

/** Thrown when a response to several probes is not the ordinary one, so that each must be sent alone. */
class Disturbed extends Error {}

/**
 * Cheap questions that come before the probes of a read. The parameters whose values do not change the page are
 * probed together, and one by one only if that shows anything.
 */
export class Screening {
  private readonly template: RequestTemplate;
  private readonly peers: InsertionPoint[];
  private readonly shared: SharedResponses;
  private readonly key: string;
  private readonly unit: Unit;

  constructor(
    private readonly input: InsertionPoint,
    private readonly probe: Probe,
    private readonly ordinary: HttpResponse,
  ) {
    this.template = input.operation;
    this.unit = probe.unit;
    const names = input.peers ?? [input.name];
    this.peers = insertionPointsOf(this.template).filter(
      // A value and those within it cannot be changed in one request.
      ({ name, within }) => names.includes(name) && !within === !input.within,
    );
    this.shared = SharedResponses.of(this.unit);
    this.key = `${probe.requestKey} ${this.peers.map(({ name }) => name)}`;
  }

  /** Why the check need not run: it is left out, or has found nothing in a request shared with other parameters. */
  async judge(check: InputCheck, task: string): Promise<'left out' | 'cleared' | undefined> {
    if (await this.isUnreachable()) {
      const isTried = !REFUSALS.includes(this.ordinary.status) && check.triesFailingRequest?.(this.input);
      return isTried ? undefined : 'left out';
    }
    this.probe.isRejecting = await this.isRejecting();
    if (this.probe.isRejecting) return check.triesRejectingInput?.(this.input) ? undefined : 'left out';
    return (await this.isClearedWithPeers(check, task)) ? 'cleared' : undefined;
  }

  /** The ordinary request fails, and odd values fail alike, so nothing is there to probe. */
  private async isUnreachable(): Promise<boolean> {
    if (!this.probe.takesShortcuts || !failureOf(this.ordinary, this.input, this.unit)) return false;
    return this.verdict('unreachable', async () => {
      const { url, status } = this.ordinary;
      const failure = `${url.origin} ${status} ${sampleOf(profileOf(this.ordinary).structure)}`;
      const { unreachable } = this.shared;
      if ((unreachable.get(failure) ?? 0) >= SAMPLES_OF_A_FAILURE) return true;
      const values: Values = this.peers.map((point) => [point, `${point.value}-${markerOfRead(point)}'"`]);
      const response = await this.send(values);
      const isRefusedToo = status < 500 && response.status >= 400 && response.status < 500;
      const isUnchanged =
        (isRefusedToo || this.isOrdinary(response, values)) && !showsMarker(response, this.peers);
      unreachable.set(failure, isUnchanged ? (unreachable.get(failure) ?? 0) + 1 : -Infinity);
      return isUnchanged;
    });
  }

  /** A made-up value gets a client error or is sent elsewhere, as a router or a lookup gives it. */
  private isRejecting(): Promise<boolean> {
    return this.verdict(`rejecting ${keyOfPoint(this.input)}`, async () => {
      if (!this.probe.takesShortcuts || this.ordinary.status >= 400 || (await this.isInert(this.input)))
        return false;
      const { response } = await new Probe(this.input, this.unit).sendMarker();
      const isSentAway = response.isLanding && !this.ordinary.isLanding;
      return (isSentAway || REJECTIONS.includes(response.status)) && !showsMarker(response, [this.input]);
    });
  }

  private async isClearedWithPeers(check: InputCheck, task: string): Promise<boolean> {
    const isTelling =
      isAmbient(this.input) ||
      isRich(profileOf(this.ordinary)) ||
      (this.probe.takesShortcuts && this.ordinary.body.length >= MIN_TELLING_BYTES);
    // A bare answer may be the same even where one bad value keeps another from being used.
    if (this.peers.length < 2 || !isTelling || !(await this.isInert(this.input))) return false;
    return this.verdict(`${task} ${check.id}`, async () => {
      const inert: InsertionPoint[] = [];
      for (const point of this.peers) if (await this.isInert(point)) inert.push(point);
      return inert.length > 1 && this.findsNothing(check, inert);
    });
  }

  private async isInert(point: InsertionPoint): Promise<boolean> {
    const areAllInert = (): Promise<boolean> =>
      this.verdict('all inert', async () => {
        const values: Values = this.peers
          .filter((peer) => peer.in !== 'path')
          .map((peer) => [peer, markerOfRead(peer)]);
        return this.isOrdinary(await this.send(values), values);
      });
    if (point.in !== 'path' && this.peers.length >= MIN_ASKED_AT_ONCE && (await areAllInert())) return true;
    return this.verdict(`inert ${keyOfPoint(point)}`, async () => {
      const marker = markerOfRead(point);
      return this.isOrdinary((await new Probe(point, this.unit).sendMarker()).response, [[point, marker]]);
    });
  }

  /** Runs the check on each point side by side. The values that they send in one turn go out in one request. */
  private async findsNothing(check: InputCheck, points: readonly InsertionPoint[]): Promise<boolean> {
    let turn: { values: [InsertionPoint, Json][]; response: Promise<HttpResponse> } | undefined;
    const sendTogether = (point: InsertionPoint, value: Json, follows: boolean): Promise<HttpResponse> => {
      if (!turn) {
        const values: [InsertionPoint, Json][] = [];
        const send = async (): Promise<HttpResponse> => {
          await setImmediate();
          turn = undefined;
          const response = await this.send(values, follows);
          const isDelayed = response.elapsedMs > MAX_DELAY_MS;
          if (isDelayed || !this.isOrdinary(response, values)) throw new Disturbed();
          return response;
        };
        turn = { values, response: send() };
      }
      turn.values.push([point, value]);
      return turn.response;
    };

    const baseline = await this.probe.baseline();
    const runs = points.map((point) => {
      const send = (value: Json, follows: boolean): Promise<HttpResponse> =>
        sendTogether(point, value, follows);
      return check.run(point, new Probe(point, this.unit, { baseline, send }));
    });
    const ends = await Promise.allSettled(runs);
    this.unit.signal.throwIfAborted();
    return ends.every((end) => end.status === 'fulfilled' && end.value === undefined);
  }

  private isOrdinary(response: HttpResponse, values: Values): boolean {
    const echoed = values.flatMap(([point, value]) => [point.value, asText(value)]);
    const isUnread = profileOf(this.ordinary).format === 'other';
    if (isUnread && Math.abs(response.body.length - this.ordinary.body.length) > LENGTH_NOISE) return false;
    // A sort order or a chosen tab changes a class or two of a large page, and none of its records.
    const isAlike = this.probe.takesShortcuts && isRich(profileOf(this.ordinary)) ? haveSameWords : isExactly;
    return isAlike(response, this.ordinary, echoed.join(' '));
  }

  private send(values: Values, follows = true): Promise<HttpResponse> {
    let template = this.template;
    for (const [point, value] of values) {
      this.unit.redactor.spare(point.name, asText(value), point.value);
      template = withValue({ ...point, operation: template }, value);
    }
    return sendTemplate(template, this.unit, { original: this.template, follows });
  }

  /** Whatever goes wrong here is met again by the probes themselves, which report it. */
  private verdict(question: string, find: () => Promise<boolean>): Promise<boolean> {
    return this.shared.verdict(`${this.key} ${question}`, () =>
      find().catch((error: unknown) => {
        if (error instanceof NetError) return false;
        throw error;
      }),
    );
  }
}

function keyOfPoint({ in: where, name, at }: InsertionPoint): string {
  return `${where} ${name} ${at}`;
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
