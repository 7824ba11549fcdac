import { NetError, RefusedError } from '../../../platform/net/errors.js';
import { groupBy } from '../../../shared/support/group.js';
import { forEachConcurrently } from '../../../shared/support/semaphore.js';
import type { Unit } from '../../engine/step.js';
import { MARKER, newMarker } from '../../web/pages/marker.js';
import { probedPointsOf } from '../../web/probing/input-task.js';
import { Probe, type ProbeResponse, probeResponseOf } from '../../web/probing/probe.js';
import { restoringAfter } from '../../web/probing/restore.js';
import type { InsertionPoint } from '../../web/requests/insertion-points.js';
import { markerOfRead } from '../../web/requests/insertion-points.js';
import type { RequestTemplate } from '../../web/requests/request-template.js';
import { fieldsOf, isWrite } from '../../web/requests/request-template.js';
import { fetchData, type PageData } from './page-data.js';
import { markersIn, safeLinksOf, type View } from './views.js';

const PAGES_AT_ONCE = 8;
const MAX_ROUNDS = 8;
const VIEWS_OF_AN_INPUT = 5;
const FREE_TEXT = ['text', 'textarea', 'search'];

/** Finds out where a site shows what it is sent, with one plain marker for each input. */
export class StoredSearch {
  failures = 0;
  private readonly owners = new Map<string, InsertionPoint>();
  /** By their JSON, to hold each once. */
  private readonly views = new Map<InsertionPoint | RequestTemplate, Map<string, View>>();

  constructor(private readonly unit: Unit) {}

  /** Gives the inputs that may be stored, each with its own views first and then those of its form. */
  async run(
    templates: readonly RequestTemplate[],
    pages: readonly string[],
    data: readonly PageData[],
  ): Promise<{ input: InsertionPoint; views: View[] }[]> {
    const inputs = templates.flatMap((template) => probedPointsOf(template, this.unit));
    const writes = inputs.filter(({ operation: template }) => isWrite(template));
    for (const input of inputs) if (!isWrite(input.operation)) this.owners.set(markerOfRead(input), input);

    // A form that overwrites keeps only its last submission, so the pages are read after each of its free texts.
    const texts = [...groupBy(writes.filter(isFreeText), ({ operation: template }) => template).values()];
    const rounds = Array.from({ length: MAX_ROUNDS }, (_, round) =>
      texts.flatMap((ofForm) => ofForm[round] ?? []),
    );
    const others = writes.filter((input) => !rounds.some((round) => round.includes(input)));
    const planted = new Set<RequestTemplate>();
    await restoringAfter(planted, this.unit, async () => {
      for (const [index, round] of rounds.entries()) {
        if (index > 0 && round.length === 0) break;
        for (const input of index === 0 ? [...others, ...round] : round) {
          planted.add(input.operation);
          await this.sparingFailures(this.plant(input));
        }
        await forEachConcurrently(pages, PAGES_AT_ONCE, (url) => this.sparingFailures(this.read(url)));
        if (planted.size > 0)
          await forEachConcurrently(data, PAGES_AT_ONCE, (one) => this.sparingFailures(this.readData(one)));
      }
    });

    return inputs.flatMap((input) => {
      const views = new Map([input, input.operation].flatMap((owner) => [...(this.views.get(owner) ?? [])]));
      return views.size > 0 ? [{ input, views: [...views.values()].slice(0, VIEWS_OF_AN_INPUT) }] : [];
    });
  }

  /** The next submission may overwrite this one, so the pages nearest to the form are read at once. */
  private async plant(input: InsertionPoint): Promise<void> {
    const { operation: template } = input;
    const marker = this.newMarkerOf(input);
    const probed = await new Probe(input, this.unit).send(marker);
    if (probed.response.isLanding && markersIn(probed).includes(marker))
      this.note(input, { page: null, isBehindLink: false });
    if (template.formOn === null) return;

    const before = safeLinksOf(await this.read(template.formOn), this.unit);
    const namesARecord = safeLinksOf(probed, this.unit).some((link) => !before.includes(link));
    if (namesARecord) this.note(input, { page: null, isBehindLink: true });
  }

  private async read(page: string): Promise<ProbeResponse> {
    const probed = probeResponseOf(await this.unit.http.get(new URL(page)), this.unit);
    const shown = markersIn(probed).flatMap((marker) => this.owners.get(marker) ?? []);
    const hasLinks = shown.length > 0 && safeLinksOf(probed, this.unit).length > 0;
    for (const input of shown) {
      this.note(input, { page, isBehindLink: false });
      if (!isWrite(input.operation)) continue;
      // The other fields of the form may be shown here too, or on the page of the record.
      this.note(input.operation, { page, isBehindLink: false });
      if (hasLinks) this.note(input.operation, { page, isBehindLink: true });
    }
    return probed;
  }

  private async readData(data: PageData): Promise<void> {
    const { text } = probeResponseOf(await fetchData(data, this.unit), this.unit);
    const view = { page: data.page, isBehindLink: false, isDrawn: true };
    for (const input of (text.toLowerCase().match(MARKER) ?? []).flatMap(
      (marker) => this.owners.get(marker) ?? [],
    ))
      this.note(input, view);
  }

  private newMarkerOf(input: InsertionPoint): string {
    const marker = newMarker();
    this.owners.set(marker, input);
    return marker;
  }

  private note(owner: InsertionPoint | RequestTemplate, view: View): void {
    this.views.set(owner, (this.views.get(owner) ?? new Map()).set(JSON.stringify(view), view));
  }

  private async sparingFailures(work: Promise<unknown>): Promise<void> {
    try {
      await work;
    } catch (error) {
      if (error instanceof NetError) this.failures++;
      else if (!(error instanceof RefusedError)) throw error;
    }
  }
}

/** Not a number, an address or a choice, which a marker would make invalid. */
function isFreeText({ operation: template, in: where, at, value }: InsertionPoint): boolean {
  const type = where === 'field' ? fieldsOf(template)[Number(at[0])]?.type : undefined;
  return (where === 'json' || FREE_TEXT.includes(type ?? '')) && !/[\d@]/.test(value);
}
