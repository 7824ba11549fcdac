import { randomInt } from 'node:crypto';
import type { HttpResponse } from '../../../platform/net/http-message.js';
import { type Difference, tellApart } from '../classifier/compare.js';
import { decodeBody } from '../extract/index.js';
import { isMadeUp, newMarker } from '../pages/marker.js';
import { madeUpBeside } from '../pages/sibling.js';
import {
  type InsertionPoint,
  markerOfRead,
  withIgnoredParameter,
  withValue,
} from '../requests/insertion-points.js';
import type { RequestTemplate } from '../requests/request-template.js';
import type { Probe } from './probe.js';
import { sendTemplate } from './sender.js';

/** Harmless requests that show how an input behaves, and who answers it. */
export class InputControls {
  /** A value of the input's own kind that no record has. */
  private readonly madeUp: string;
  /** That value is the marker which the checks of a read share. */
  private readonly usesMarker: boolean;
  private madeUpResponse: Promise<HttpResponse> | undefined;
  private difference: Promise<Difference | undefined> | undefined;

  constructor(
    private readonly input: InsertionPoint,
    private readonly probe: Probe,
  ) {
    const isNumber = /^\d+$/.test(input.value);
    this.usesMarker = !isNumber && probe.sharesResponses;
    const word = this.usesMarker ? markerOfRead(input) : newMarker();
    this.madeUp = isNumber ? String(randomInt(900_000_000, 2_000_000_000)) : word;
  }

  ordinary(follows = true): Promise<HttpResponse> {
    return this.send(this.input.operation, follows);
  }

  withMadeUpValue(): Promise<HttpResponse> {
    this.madeUpResponse ??= this.usesMarker
      ? this.probe.sendMarker().then(({ response }) => response)
      : this.withMadeUpValueAgain();
    return this.madeUpResponse;
  }

  withMadeUpValueAgain(): Promise<HttpResponse> {
    return this.send(withValue(this.input, this.madeUp));
  }

  /** @param payload Carried in a parameter. */
  madeUpPath(payload?: string): Promise<HttpResponse> {
    const url = madeUpBeside(new URL(this.input.operation.url));
    url.search = payload === undefined ? '' : new URLSearchParams({ [newMarker()]: payload }).toString();
    return this.probe.unit.http.send({ url, original: { url: new URL('/', url) } }, { isControl: true });
  }

  /** How the response to the original value (for a search, an empty one) differs from that to a made-up value. */
  recordOf(): Promise<Difference | undefined> {
    const { input, madeUp } = this;
    const isSearch = isMadeUp(input.value);
    // The first round has been sent already.
    const own = async (round: number): Promise<HttpResponse> =>
      round === 0 && !isSearch
        ? (await this.probe.baseline()).response
        : this.send(isSearch ? withValue(input, '') : input.operation);
    const other = (round: number): Promise<HttpResponse> =>
      round === 0 ? this.withMadeUpValue() : this.withMadeUpValueAgain();
    this.difference ??= tellApart(own, other, `${input.value} ${madeUp}`);
    return this.difference;
  }

  /** A page in front of an application may repeat its whole URL, but knows none of its parameters by name. */
  async echoes(): Promise<number> {
    const own = countIn(await this.withMadeUpValue(), this.madeUp);
    if (own === 0) return 0;
    const marker = newMarker();
    return Math.max(0, own - countIn(await this.send(withIgnoredParameter(this.input, marker)), marker));
  }

  /** How often a page that does not exist repeats the same parameter, as a search box in the layout does. */
  async echoesOfLayout(): Promise<number> {
    const url = new URL(withValue(this.input, this.madeUp).url);
    const { search } = url;
    url.href = madeUpBeside(url).href + search;
    const response = await this.probe.unit.http.send(
      { url, original: { url: new URL('/', url) } },
      { isControl: true },
    );
    return countIn(response, this.madeUp);
  }

  /** Whether a payload changes the response even in a parameter that the application ignores. */
  async isFiltered(payload: string): Promise<boolean> {
    const [harmless, hostile] = [newMarker(), payload].map((value) =>
      withIgnoredParameter(this.input, value),
    ) as [RequestTemplate, RequestTemplate];
    const echoed = `${payload} ${this.input.value}`;
    const atPlace = await tellApart(
      () => this.send(harmless, false),
      () => this.send(hostile, false),
      echoed,
    );
    return atPlace !== undefined;
  }

  private send(template: RequestTemplate, follows = true): Promise<HttpResponse> {
    return sendTemplate(template, this.probe.unit, {
      original: this.input.operation,
      follows,
      isControl: true,
    });
  }
}

function countIn(response: HttpResponse, value: string): number {
  return `${JSON.stringify(response.headers)} ${decodeBody(response)}`.toLowerCase().split(value).length - 1;
}
