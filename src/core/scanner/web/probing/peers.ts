import { setImmediate } from 'node:timers/promises';
import { NetError } from '../../../platform/net/errors.js';
import type { HttpResponse } from '../../../platform/net/http-message.js';
import type { Json } from '../../../shared/readers/parse-json.js';
import type { Unit } from '../../engine/step.js';
import { haveSameWords, isExactly } from '../classifier/compare.js';
import { isRich, profileOf } from '../classifier/profile.js';
import { asText } from '../requests/insertion/slot.js';
import {
  type InsertionPoint,
  insertionPointsOf,
  markerOfRead,
  withValue,
} from '../requests/insertion-points.js';
import type { RequestTemplate } from '../requests/request-template.js';
import { type InputCheck, Probe } from './probe.js';
import { sendTemplate } from './sender.js';
import { requestKeyOf, SharedResponses } from './shared-responses.js';

/** With fewer parameters, asking for all at once saves too little when it fails. */
const MIN_ASKED_AT_ONCE = 3;
/** A probe asks for a pause of one second. */
const MAX_DELAY_MS = 900;
/** Of a response whose content is not read, only the length can be compared. */
const LENGTH_NOISE = 40;

export type Values = readonly (readonly [point: InsertionPoint, value: Json])[];

/** Thrown when a response to several probes is not the ordinary one, so that each must be sent alone. */
class Disturbed extends Error {}

/** The parameters of one read, of which several can be varied in one request. Their units share what is found out. */
export class Peers {
  readonly all: InsertionPoint[];
  private readonly template: RequestTemplate;
  private readonly shared: SharedResponses;
  private readonly key: string;
  private readonly unit: Unit;

  constructor(
    input: InsertionPoint,
    private readonly probe: Probe,
    private readonly ordinary: HttpResponse,
  ) {
    this.template = input.operation;
    this.unit = probe.unit;
    const names = input.peers ?? [input.name];
    this.all = insertionPointsOf(this.template).filter(
      // A value and those within it cannot be changed in one request.
      ({ name, within }) => names.includes(name) && !within === !input.within,
    );
    this.shared = SharedResponses.of(this.unit);
    this.key = `${probe.requestKey} ${this.all.map(({ name }) => name)}`;
  }

  /** Whether a made-up value leaves the page as it is, but for its echo. */
  async isInert(point: InsertionPoint): Promise<boolean> {
    if (await this.isInertWithAll(point)) return true;
    return this.verdict(`inert ${keyOfPoint(point)}`, async () =>
      this.isOrdinary(await this.sendMarker(point), markersOf([point])),
    );
  }

  async inert(): Promise<InsertionPoint[]> {
    const inert: InsertionPoint[] = [];
    for (const point of this.all) if (await this.isInert(point)) inert.push(point);
    return inert;
  }

  isEchoed(point: InsertionPoint): Promise<boolean> {
    return this.verdict(`echoed ${keyOfPoint(point)}`, async () => {
      const isTogether = await this.isInertWithAll(point);
      const { body } = await (isTogether ? this.send(markersOf(this.outsidePath)) : this.sendMarker(point));
      return body.toString('latin1').toLowerCase().includes(markerOfRead(point));
    });
  }

  async sendMarker(point: InsertionPoint): Promise<HttpResponse> {
    return (await new Probe(point, this.unit).sendMarker()).response;
  }

  /** Runs the check on each point side by side. The values that they send in one turn go out in one request. */
  async findsNothing(check: InputCheck, points: readonly InsertionPoint[]): Promise<boolean> {
    let turn: { values: [InsertionPoint, Json][]; response: Promise<HttpResponse> } | undefined;
    const sendTogether = (point: InsertionPoint, value: Json, follows: boolean): Promise<HttpResponse> => {
      if (!turn) {
        const values: [InsertionPoint, Json][] = [];
        const send = async (): Promise<HttpResponse> => {
          await setImmediate();
          turn = undefined;
          const response = await this.send(values, follows);
          const isDelayed = response.elapsedMs > MAX_DELAY_MS && !areMarkers(values);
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

  isOrdinary(response: HttpResponse, values: Values): boolean {
    const echoed = values.flatMap(([point, value]) => [point.value, asText(value)]);
    const isUnread = profileOf(this.ordinary).format === 'other';
    if (isUnread && Math.abs(response.body.length - this.ordinary.body.length) > LENGTH_NOISE) return false;
    // A sort order or a chosen tab changes a class or two of a large page, and none of its records.
    const isAlike = this.probe.takesShortcuts && isRich(profileOf(this.ordinary)) ? haveSameWords : isExactly;
    return isAlike(response, this.ordinary, echoed.join(' '));
  }

  send(values: Values, follows = true): Promise<HttpResponse> {
    let template = this.template;
    for (const [point, value] of values) {
      this.unit.redactor.spare(point.name, asText(value), point.value);
      template = withValue({ ...point, operation: template }, value);
    }
    const send = (): Promise<HttpResponse> =>
      sendTemplate(template, this.unit, { original: this.template, follows });
    // Several checks begin with the markers.
    return follows && areMarkers(values) ? this.shared.response(requestKeyOf(template), send) : send();
  }

  /** Whatever goes wrong here is met again by the probes themselves, which report it. */
  verdict(question: string, find: () => Promise<boolean>): Promise<boolean> {
    return this.shared.verdict(`${this.key} ${question}`, () =>
      find().catch((error: unknown) => {
        if (error instanceof NetError) return false;
        throw error;
      }),
    );
  }

  private get outsidePath(): InsertionPoint[] {
    return this.all.filter((point) => point.in !== 'path');
  }

  private async isInertWithAll(point: InsertionPoint): Promise<boolean> {
    if (point.in === 'path' || this.all.length < MIN_ASKED_AT_ONCE) return false;
    return this.verdict('all inert', async () => {
      const values = markersOf(this.outsidePath);
      return this.isOrdinary(await this.send(values), values);
    });
  }
}

export function keyOfPoint({ in: where, name, at }: InsertionPoint): string {
  return `${where} ${name} ${at}`;
}

function markersOf(points: readonly InsertionPoint[]): Values {
  return points.map((point) => [point, markerOfRead(point)]);
}

function areMarkers(values: Values): boolean {
  return values.every(([point, value]) => value === markerOfRead(point));
}
