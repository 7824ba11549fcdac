import type { HttpResponse } from '../../../platform/net/http-message.js';
import type { Unit } from '../../engine/step.js';
import { profileOf } from '../classifier/profile.js';
import { sampleOf } from '../classifier/sketch.js';
import { isMadeUp } from '../pages/marker.js';
import { isId } from '../pages/shape.js';
import {
  type InsertionPoint,
  isAmbient,
  markerOfRead,
  parameterPointsOf,
} from '../requests/insertion-points.js';
import { siteMapOf } from '../site-map/site-map.js';
import { keyOfPoint, type Peers, type Values } from './peers.js';
import { SharedResponses } from './shared-responses.js';

export const ROUTES_PROBED = 4;

/**
 * The parameters that a framework reads for many routes, such as a page's number or the name of a tenant. One is
 * known by what it does: on route after route it is ignored, or any odd value leads to one and the same page.
 */
export class CommonParameters {
  private readonly shared: SharedResponses;

  constructor(
    private readonly peers: Peers,
    private readonly unit: Unit,
  ) {
    this.shared = SharedResponses.of(unit);
  }

  /** Whether enough other routes treat it as this one does, made-up values and quotes alike. */
  has(point: InsertionPoint): Promise<boolean> {
    return this.peers.verdict(`common ${keyOfPoint(point)}`, async () => {
      const treatment = await this.treatmentOf(point);
      if (treatment === undefined) return false;

      const url = new URL(point.operation.url);
      const route = siteMapOf(url, this.unit).routeOf(url, point.name);
      const key = `${nameOf(point)} ${treatment}`;
      const routes = this.shared.probedRoutes.get(key) ?? new Set();
      this.shared.probedRoutes.set(key, routes);
      if (routes.size < ROUTES_PROBED) routes.add(route);
      if (routes.has(route) || this.shared.flawedParameters.has(nameOf(point))) return false;
      return this.treatsQuotesAlike(point, treatment);
    });
  }

  /** A flaw on one route says nothing of the others, so they are all probed. */
  suspect(point: InsertionPoint): void {
    this.shared.flawedParameters.add(nameOf(point));
  }

  private async treatmentOf(point: InsertionPoint): Promise<string | undefined> {
    const { value, operation: template } = point;
    // A search, or a field to fill in, is the page's own.
    if (point.in === 'path' || isAmbient(point) || value === '' || isMadeUp(value)) return undefined;
    if (await this.peers.isInert(point)) {
      const isAlone = parameterPointsOf(template).filter((other) => other.in !== 'path').length === 1;
      return isAlone ? undefined : 'ignored';
    }
    // Each route looks up its own kind of record, and all of them share the page for one that is missing.
    return isId(value) ? undefined : pageOf(await this.peers.sendMarker(point), markerOfRead(point));
  }

  private async treatsQuotesAlike(point: InsertionPoint, treatment: string): Promise<boolean> {
    const { peers } = this;
    if (treatment !== 'ignored') return pageOf(await peers.send(quoted([point])), point.value) === treatment;
    return peers.verdict('quotes are ignored', async () => {
      const values = quoted(await peers.inert());
      return peers.isOrdinary(await peers.send(values), values);
    });
  }
}

function nameOf({ operation: template, in: where, name }: InsertionPoint): string {
  return `${new URL(template.url).origin} ${where} ${name}`;
}

function quoted(points: readonly InsertionPoint[]): Values {
  return points.map((point) => [point, `${point.value}'"`]);
}

function pageOf(response: HttpResponse, echoed: string): string {
  const { status, destination, structure } = profileOf(response, echoed);
  return `${status} ${destination} ${sampleOf(structure)}`;
}
