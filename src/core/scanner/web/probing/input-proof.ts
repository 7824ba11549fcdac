import { NetError, RefusedError } from '../../../platform/net/errors.js';
import { type HttpResponse, isRedirect } from '../../../platform/net/http-message.js';
import { recordIdsOf } from '../../../platform/net/writes/url-signs.js';
import type { Detection } from '../../engine/check.js';
import type { Control } from '../../engine/control.js';
import type { CoverageNote } from '../../engine/step.js';
import { classify } from '../classifier/classify.js';
import { featuresOf, isExactly, isSamePage, tellApart } from '../classifier/compare.js';
import { profileOf } from '../classifier/profile.js';
import { resemblanceOf, sampleOf, shareIn } from '../classifier/sketch.js';
import { newMarker } from '../pages/marker.js';
import type { InsertionPoint } from '../requests/insertion-points.js';
import { InputControls } from './input-controls.js';
import { kindOfPayload, whyNotTested } from './input-coverage.js';
import type { InputCheck, Probe } from './probe.js';

const MAX_PAYLOADS_TRIED = 12;
const UNLIKE =
  'The ordinary request gets a page unlike the one in which the flaw was found, so that may stand in front of it';

/** Shows that the probes of one input reached the application: for "tested" in a scan, and for "fixed" in a retest. */
export class InputProof {
  private readonly controls: InputControls;
  private gathered: Promise<Pick<Detection, 'ordinary' | 'input'>> | undefined;
  private untested: Promise<CoverageNote | undefined> | undefined;
  private filtering: Promise<string | undefined> | undefined;

  constructor(
    private readonly input: InsertionPoint,
    private readonly probe: Probe,
  ) {
    this.controls = new InputControls(input, probe);
  }

  /** Adds to a detection what its retest will compare with. A retest that sees the flaw again keeps what it had. */
  async withControl(detection: Detection): Promise<Detection> {
    if (this.probe.unit.earlier?.control?.input) return detection;
    this.gathered ??= this.gather().catch((error: unknown) => {
      if (error instanceof NetError || error instanceof RefusedError) return {};
      throw error;
    });
    return { ...detection, ...(await this.gathered) };
  }

  /** @param hasFound Another check has shown a flaw here, and so that the application was reached. */
  async gapOf(check: Pick<InputCheck, 'needsRecord'>, hasFound = false): Promise<CoverageNote | undefined> {
    // A flaw in an error page is retested on that page, which must then show the input's effect.
    const { status } = (await this.probe.baseline()).response;
    const isOwnError = status >= 400 && this.probe.unit.earlier?.control?.page?.status === status;
    if (!hasFound && !isOwnError) this.untested ??= whyNotTested(this.input, this.probe, this.controls);
    const gap = await this.untested;
    const reason = !gap && this.probe.isRetest ? await this.whyNotFixed(check) : undefined;
    return reason === undefined ? gap : { status: 'partial', reason };
  }

  /** Why a retest that found nothing does not prove a fix. */
  private async whyNotFixed(check: Pick<InputCheck, 'needsRecord'>): Promise<string | undefined> {
    const { control, controlResponse } = this.probe.unit.earlier ?? {};
    const { response } = await this.probe.baseline();
    const doubt = control?.input
      ? await this.whyUnlike(response, control, check)
      : await this.whyUnlikeEvidence(response, controlResponse, check);
    this.filtering ??= doubt === undefined ? this.whyFiltered() : undefined;
    return doubt ?? this.filtering;
  }

  private async gather(): Promise<Pick<Detection, 'ordinary' | 'input'>> {
    const { controls, input } = this;
    const { response: ordinary } = await this.probe.baseline();
    const missing = await controls.withMadeUpValue();
    // A made-up value that breaks the page says nothing of records.
    const record = missing.status < 500 ? await controls.recordOf() : undefined;
    const hasOtherRecord = recordIdsOf(new URL(input.operation.url)).some((id) => id !== input.value);
    const looksGone =
      classify(missing).is === 'not-found' && isSamePage(missing, await controls.madeUpPath());
    return {
      ordinary,
      input: {
        echoes: await controls.echoes(),
        record: record ? sampleOf(record.onlyFirst) : null,
        hidesMissingRecords: hasOtherRecord || looksGone || missing.status >= 500,
      },
    };
  }

  private async whyUnlike(
    ordinary: HttpResponse,
    { page, input }: Control,
    { needsRecord }: Pick<InputCheck, 'needsRecord'>,
  ): Promise<string | undefined> {
    if (!page || !input) return UNLIKE;
    const profile = profileOf(ordinary);
    const { structure, words, isUnmistakable } = resemblanceOf(profile, page);
    if (!structure && !words) return UNLIKE;

    const echoes = await this.controls.echoes();
    const stillEchoes = echoes >= Math.max(1, input.echoes) && (input.echoes > 0 || structure);
    const hasRecord =
      input.record !== null &&
      ((input.record !== '' &&
        shareIn(input.record, featuresOf(profileOf(ordinary, this.input.value))) > 0.5 &&
        words) ||
        (await this.controls.recordOf()) !== undefined);
    // With changed words, only the input's own effect tells the application from an error in its layout.
    const isKnown = isUnmistakable || (structure && words) || stillEchoes || (structure && hasRecord);
    const isSignIn = this.input.operation.purpose === 'sign-in form';
    if (!isKnown || (page.status >= 400 && !isSignIn && !stillEchoes && !hasRecord)) return UNLIKE;
    if (input.record !== null && !hasRecord && (needsRecord || !stillEchoes))
      return 'The ordinary value of the parameter now gets the same response as a made-up one, so the record that was tested may be gone';
    const hasEffect = stillEchoes || hasRecord || (words && page.ownPhrases !== '');
    return !hasEffect && isSamePage(ordinary, await this.controls.madeUpPath())
      ? 'A made-up path gets the same page'
      : undefined;
  }

  /** For a finding of data format 11, of whose control only the head is known: the input must show its effect. */
  private async whyUnlikeEvidence(
    ordinary: HttpResponse,
    stored: HttpResponse | undefined,
    { needsRecord }: Pick<InputCheck, 'needsRecord'>,
  ): Promise<string | undefined> {
    const { controls } = this;
    const direct = await controls.ordinary(false);
    const isRead = this.input.operation.method === 'GET';
    if (!stored || (isRead && isRedirect(direct) !== isRedirect(stored))) return UNLIKE;
    const statuses = [ordinary, direct, await controls.withMadeUpValue()].map(({ status }) => status);
    if (!statuses.includes(stored.status)) return UNLIKE;
    const hasEffect =
      (!needsRecord && (await controls.echoes()) > (await controls.echoesOfLayout())) ||
      (await controls.recordOf()) !== undefined;
    return hasEffect
      ? undefined
      : 'The input has no effect on the page, and an earlier version of Parapet stored too little to know the page by';
  }

  /** Tells a filter in front of a flaw from a fix, by the same probes in a parameter that the application ignores. */
  async whyFiltered(): Promise<string | undefined> {
    const { response: ordinary } = await this.probe.baseline();
    const byKind = new Map(this.probe.sent.map((sent) => [kindOfPayload(sent.value, this.input), sent]));
    byKind.delete('');
    for (const { value, response } of [...byKind.values()].slice(0, MAX_PAYLOADS_TRIED)) {
      // A filter that redirects may send a probe to where the application sends everybody.
      const isTaken =
        isRedirect(response) &&
        (await tellApart(
          () => this.controls.madeUpPath(newMarker()),
          () => this.controls.madeUpPath(value),
          value,
        ));
      const gotOrdinary = !isRedirect(response) && isExactly(response, ordinary, value);
      if (isTaken || (!gotOrdinary && (await this.controls.isFiltered(value))))
        return `A filter answers the probe (status ${response.status}): it does so even in a parameter that the application ignores`;
    }
    return undefined;
  }
}
