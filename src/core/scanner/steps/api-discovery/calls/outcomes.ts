import * as z from 'zod';
import { NetError } from '../../../../platform/net/errors.js';
import { ANONYMOUS } from '../../../../shared/contracts/sign-in.js';
import { listSome } from '../../../../shared/support/text.js';
import type { Unit } from '../../../engine/step.js';
import { isSuccess } from '../../../web/api/fetch.js';
import type { ApiOperation } from '../../../web/api/operation.js';
import {
  operationSchema,
  placeOfOperation,
  type QueryParameter,
  templateWith,
} from '../../../web/api/operation.js';
import { type ApiWalk, type Call, holdsText } from '../../../web/api/walk.js';
import { MARKER_PREFIX, newMarker } from '../../../web/pages/marker.js';
import { offer } from '../../../web/probing/offer.js';
import { requestKeyOf, SharedResponses } from '../../../web/probing/shared-responses.js';
import { insertionPointsOf, withValue } from '../../../web/requests/insertion-points.js';
import { requestOf } from '../../../web/requests/request-of.js';
import { type RequestTemplate, requestTemplateSchema } from '../../../web/requests/request-template.js';
import { listRequest, shareIfSecured } from '../publish.js';
import { SHARED_REASON, SharedParameters } from './shared-parameters.js';

const MAX_TRIED_ALONE = 12;
const REFUSED = [401, 403, 407];
/** Such a parameter may be open to traversal or a redirect, though no value of ours is accepted. */
const NAMES_A_PLACE =
  /file|path|dir$|folder|template|ur[li]$|redirect|return|next|dest|callback|host|link|src|hook|endpoint/i;

/** A read to which no request succeeded. The status is null where none was worth sending. */
export const missSchema = z.object({
  described: operationSchema,
  template: requestTemplateSchema,
  status: z.int().nullable(),
});
export type Miss = z.infer<typeof missSchema>;

type Sent = Pick<Call, 'template' | 'answer' | 'isAccepted' | 'holdsData'>;

/** Hands the reads that work to the checks, and says of the others that they were not tested. */
export class ReadOutcomes {
  private readonly shared: SharedParameters;

  constructor(
    reads: number,
    private readonly unit: Unit,
  ) {
    this.shared = new SharedParameters(reads);
  }

  async accept(described: ApiOperation, call: Call, walk: ApiWalk): Promise<void> {
    const { unit } = this;
    const pathInputs = this.shared.pathInputsOf(described);
    const optional = this.shared.optionalOf(described).filter(({ name }) => !call.query.has(name));
    const full = await this.withOptional(described, call, optional, walk);
    listRequest(call.template, described.foundOn, unit, call.answer.response, described.operation);
    this.keepIfAnonymous(call);
    shareIfSecured({ ...described, operation: call.template }, unit);

    // Made-up filters may empty the result, and a probe of the path then shows less.
    const isAsGood = full !== undefined && (full.holdsData || !call.holdsData);
    if (!isAsGood) this.offer(call, pathInputs, described);
    if (full) this.offer(full, isAsGood ? pathInputs : [], described);
  }

  /** The authentication check need not ask again for what an anonymous scan has been answered, or a session's cookies refused. */
  keepIfAnonymous({ template, answer: { response } }: Call): void {
    const { http } = this.unit;
    const isAsAnonymous = !http.hasIdentity(response.url) || response.status === 401;
    if (holdsText(response) && isAsAnonymous && !http.sendsUserHeaders(response.url))
      SharedResponses.of(this.unit).keep(`${requestKeyOf(template)} ${ANONYMOUS}`, response);
  }

  async miss({ described, template, status }: Miss): Promise<void> {
    const { unit } = this;
    const isRefused = status !== null && REFUSED.includes(status);
    listRequest(
      template,
      described.foundOn,
      unit,
      status === null ? undefined : { status, headers: {} },
      described.operation,
    );
    shareIfSecured({ ...described, operation: template }, unit);

    const own = { ...template, pathInputs: this.shared.pathInputsOf(described) };
    const full = { ...own, url: own.url.replace(/\?.*/s, '') + new URL(described.operation.url).search };
    if (status !== null && !isRefused && status !== 405 && (await this.reactsToValues(full, status))) {
      offer(full, described.foundOn, unit);
      return;
    }
    const names = listSome(
      [...described.path, ...described.query.filter(({ isRequired }) => isRequired)]
        .map(({ name }) => name)
        .slice(-2),
      2,
    );
    const why =
      status === null ? 'the record that it lies under was not found' : `the server answered ${status}`;
    const advice = names === '' ? '' : ` (--api-value can give ${names})`;
    unit.cover({
      status: 'skipped',
      place: placeOfOperation(described),
      reason: isRefused
        ? `Access denied: ${why} (see -H)`
        : `Not tested, as no request to it succeeded: ${why}${advice}`,
    });
  }

  coverSkipped(origin: string): void {
    const names = [...this.shared.skipped].sort();
    if (names.length > 0)
      this.unit.cover({
        status: 'skipped',
        place: `GET ${origin}/… (${listSome(names, 10)})`,
        reason: SHARED_REASON,
      });
  }

  /** One request with odd values, which a flawed lookup answers differently although it finds no record. */
  private async reactsToValues(template: RequestTemplate, status: number): Promise<boolean> {
    const points = insertionPointsOf(template).filter((point) => ['path', 'query'].includes(point.in));
    if (points.length === 0) return false;
    if (
      status < 400 ||
      status >= 500 ||
      points.some((point) => point.in === 'query' && NAMES_A_PLACE.test(point.name))
    )
      return true;
    let odd = template;
    for (const point of points) {
      const value = `${point.value}${newMarker()}'"`;
      this.unit.redactor.spare(point.name, value, point.value);
      odd = withValue({ ...point, operation: odd }, value);
    }
    const response = await this.unit.http.send(
      { ...requestOf(odd), original: requestOf(template) },
      { wantsBody: holdsText },
    );
    const isEchoed =
      /html/.test(`${response.headers['content-type']}`) && response.body.includes(MARKER_PREFIX);
    return response.status >= 500 || isSuccess(response) || isEchoed;
  }

  /** The call with as many of its optional parameters as the API accepts. */
  private async withOptional(
    described: ApiOperation,
    { path, query }: Call,
    optional: readonly QueryParameter[],
    walk: ApiWalk,
  ): Promise<Sent | undefined> {
    const withAll = (some: readonly QueryParameter[]): RequestTemplate => {
      const values = some.map((one) => [one.name, walk.valueFor(one, described) ?? one.sample] as const);
      return templateWith(described, { path, query: new Map([...values, ...query]) });
    };
    const send = async (some: readonly QueryParameter[]): Promise<Sent | undefined> => {
      const template = withAll(some);
      if (some.length === 0 || this.unit.http.classify(requestOf(template)).write) return undefined;
      try {
        return { template, ...(await walk.send(template)) };
      } catch (error) {
        if (error instanceof NetError) return undefined;
        throw error;
      }
    };
    const whole = await send(optional);
    if (optional.length === 0 || whole?.isAccepted) return whole;

    const accepted: { parameter: QueryParameter; sent: Sent }[] = [];
    for (const [at, parameter] of optional.entries()) {
      const sent = optional.length === 1 ? whole : at < MAX_TRIED_ALONE ? await send([parameter]) : undefined;
      const status = sent?.answer.response.status;
      const alone = { ...withAll([parameter]), pathInputs: [] };
      if (sent?.isAccepted) accepted.push({ parameter, sent });
      // If it is a write, this lists it.
      else if (status === undefined || status >= 500 || NAMES_A_PLACE.test(parameter.name))
        offer(alone, described.foundOn, this.unit);
      else {
        const reason = `Not tested, as its value is not accepted: the server answered ${status} (see --api-value)`;
        this.unit.cover({
          status: 'skipped',
          place: `${placeOfOperation(described)} (${parameter.name})`,
          reason,
        });
      }
    }
    const together =
      accepted.length > 1 ? await send(accepted.map(({ parameter }) => parameter)) : accepted[0]?.sent;
    if (together?.isAccepted) return together;
    for (const { sent } of accepted) this.offer(sent, [], described);
    return undefined;
  }

  private offer(
    { template, answer: { response } }: Sent,
    pathInputs: RequestTemplate['pathInputs'],
    { foundOn }: ApiOperation,
  ): void {
    const offered = offer({ ...template, pathInputs }, foundOn, this.unit);
    // The checks start from this response, and need not ask for it again.
    if (offered && isSuccess(response) && holdsText(response))
      SharedResponses.of(this.unit).keep(requestKeyOf(offered), response);
  }
}
