import { NetError } from '../../../platform/net/errors.js';
import type { Http } from '../../../platform/net/http/client.js';
import { headerValue, mediaTypeOf, type ResponseHead } from '../../../platform/net/http-message.js';
import { ownTurn } from '../../../shared/support/abort.js';
import { groupBy } from '../../../shared/support/group.js';
import { classify, isBusy } from '../classifier/classify.js';
import { requestOf } from '../requests/request-of.js';
import type { RequestTemplate } from '../requests/request-template.js';
import { ApiResponse } from './api-response.js';
import { type Candidate, Candidates, SCORES } from './candidates.js';
import { givenValue } from './given-values.js';
import { valuesOfLink } from './links.js';
import {
  type ApiOperation,
  type Arguments,
  isVariable,
  keyOfRoute,
  type QueryParameter,
  templateWith,
} from './operation.js';
import { fits, isGeneric, subjectOf } from './records.js';
import type { SeenValues } from './seen-values.js';

const MAX_CALLS = { ofOperation: 4, inOneWay: 2, ofLinks: 2 };
const AT_ONCE = 6;
/** These come before any value is read. */
const REFUSALS = [401, 405, 407, 501];

/** One request to an operation. */
export interface Call extends Arguments {
  template: RequestTemplate;
  candidate: Candidate;
  answer: ApiResponse;
  isAccepted: boolean;
  holdsData: boolean;
}

/** How far an operation has come. */
export interface Attempts {
  described: ApiOperation;
  calls: Call[];
  /** Why a request brought no response. */
  failure?: string;
  isOver?: boolean;
}

interface WalkOptions {
  http: Http;
  signal: AbortSignal;
  seen: SeenValues;
  /** URLs that an earlier walk has tried. */
  sent?: ReadonlySet<string>;
  given: Readonly<Record<string, string>>;
  /** Called once for each operation, when nothing more will be tried for it. */
  onOver(attempts: Attempts): Promise<void> | void;
}

export type Proposal = Pick<Call, 'template' | 'candidate' | 'path' | 'query'>;

/** The call that did best: the first with data, or else the first that was accepted, or else the first. */
export function bestOf({ calls }: Attempts): Call | undefined {
  return calls.find(({ holdsData }) => holdsData) ?? calls.find(({ isAccepted }) => isAccepted) ?? calls[0];
}

export function holdsText(head: ResponseHead): boolean {
  return /^text\/|json|xml|yaml|^$/.test(mediaTypeOf(head) ?? '');
}

/** Calls the reads of an API, each with values that the earlier ones have returned. */
export class ApiWalk {
  private readonly candidates: Candidates;
  private readonly linked = new Map<string, Map<string, string>[]>();

  constructor(
    operations: readonly ApiOperation[],
    private readonly options: WalkOptions,
  ) {
    this.candidates = new Candidates(operations, options.seen, options.given);
  }

  /** A made-up value is tried only once no response can give a real one. */
  async run(reads: readonly ApiOperation[], { mayMakeUp = true } = {}): Promise<void> {
    const all = reads
      .map((described): Attempts => ({ described, calls: [] }))
      .sort((a, b) => depthOf(a) - depthOf(b));
    const levels = [...groupBy(all, depthOf).values()];
    const sweep = async (makesUp: boolean): Promise<boolean> => {
      let hasCalled = false;
      for (const level of levels) {
        hasCalled = (await this.runLevel(level, makesUp)) || hasCalled;
        if (hasCalled && makesUp) break;
      }
      return hasCalled;
    };
    while ((await sweep(false)) || (mayMakeUp && (await sweep(true))));
    for (const attempts of all.filter(({ isOver }) => !isOver)) await this.options.onOver(attempts);
  }

  isProducer(described: ApiOperation): boolean {
    return this.candidates.isProducer(described);
  }

  /** The values to use for an operation without calling it. */
  propose(described: ApiOperation): Proposal[] {
    const own = this.candidates.of(described);
    const fromLinks = (this.linked.get(described.id) ?? []).map((values) => {
      const path = described.path.map(({ name }, at) => values.get(name) ?? own[0]?.path[at] ?? '');
      return this.proposalOf(described, { path, score: SCORES.link, via: 'link' }, values);
    });
    return [...fromLinks, ...own.map((candidate) => this.proposalOf(described, candidate))].sort(
      (a, b) => b.candidate.score - a.candidate.score,
    );
  }

  /** A real value for a query parameter or a field of a body, if one is known. */
  valueFor(parameter: QueryParameter, described: ApiOperation): string | undefined {
    const { seen } = this.options;
    const { name, source, sample } = parameter;
    const stated = this.givenFor(name, described);
    if (stated !== undefined || source !== 'made-up') return stated ?? sample;
    const key = /id$/i.test(name) && !isGeneric(name) ? seen.listsOf(subjectOf(name)) : [];
    return [
      ...seen.queryValuesAt(new URL(described.operation.url).pathname, name),
      ...key.flatMap(({ records }) => records[0]?.get('id') ?? []),
      ...(parameter.isRequired || key.length > 0 ? seen.fieldsNamed(name).map(({ value }) => value) : []),
    ].find((value) => fits(parameter, value));
  }

  async send(template: RequestTemplate): Promise<Pick<Call, 'answer' | 'isAccepted' | 'holdsData'>> {
    const response = await this.options.http.send(requestOf(template), { wantsBody: holdsText });
    const answer = new ApiResponse(response);
    const isAccepted = answer.isServed || classify(response).code === 'redirect';
    const isFile = response.status === 204 || !holdsText(response);
    return { answer, isAccepted, holdsData: isAccepted && (answer.kind !== 'empty' || isFile) };
  }

  learn(described: ApiOperation, call: Call): void {
    const { path, candidate, answer } = call;
    const { response, json } = answer;
    const { route, operation } = described;
    const isRead = operation.method === 'GET';
    if (isRead && response.status === 404) this.candidates.noteMissing(described, path);
    // Some APIs answer for a missing record with an empty one.
    if (!call.isAccepted || (endsInKey(described) && !call.holdsData)) return;
    this.candidates.noteAccepted(described, candidate, call.holdsData);

    const fixed = route.slice(
      0,
      route.findLastIndex((segment) => segment !== '' && !isVariable(segment)) + 1,
    );
    const words = fixed.slice(fixed.findLastIndex(isVariable) + 1).slice(-2);
    if (json !== undefined)
      this.options.seen.addResponse(json, { route: keyOfRoute(route), path }, words, response.url);
    const key = endsInKey(described) ? described.path.at(-1) : undefined;
    if (key) this.options.seen.addAccepted(key.name, path.at(-1) ?? '', { route: keyOfRoute(route), path });
    const created = isRead ? undefined : headerValue(response, 'location');
    if (created && URL.canParse(created, response.url.href))
      this.options.seen.addUrl(new URL(created, response.url));
    for (const { to, values: expressions } of described.links) {
      const values = valuesOfLink(expressions, { described, path, response, json });
      if (values) this.linked.set(to, [...(this.linked.get(to) ?? []), values].slice(0, MAX_CALLS.ofLinks));
    }
  }

  /** What a batch has shown is learnt in its order, so that two scans choose the same values. */
  private async runLevel(level: readonly Attempts[], makesUp: boolean): Promise<boolean> {
    let hasCalled = false;
    for (let from = 0; from < level.length; from += AT_ONCE) {
      const batch = level.slice(from, from + AT_ONCE).filter(({ isOver }) => !isOver);
      if (batch.length > 0) await ownTurn(this.options.signal);
      const made = await Promise.all(batch.map((attempts) => this.tryValues(attempts, makesUp)));
      for (const [at, { described }] of batch.entries())
        for (const call of made[at] ?? []) this.learn(described, call);
      hasCalled ||= made.some((calls) => calls.length > 0);
      await Promise.all(
        batch.filter(({ isOver }) => isOver).map((attempts) => this.options.onOver(attempts)),
      );
    }
    return hasCalled;
  }

  private async tryValues(attempts: Attempts, makesUp: boolean): Promise<Call[]> {
    const { described, calls } = attempts;
    const before = calls.length;
    const wantsData = endsInKey(described) || this.candidates.isProducer(described);
    for (const proposal of this.propose(described)) {
      if (!this.isWorthCalling(proposal, attempts, makesUp)) continue;
      try {
        const call = { ...proposal, ...(await this.send(proposal.template)) };
        calls.push(call);
        const other = calls.length === 1 ? this.secondTryOf(described, call) : undefined;
        if (other) calls.push({ ...other, ...(await this.send(other.template)) });
      } catch (error) {
        if (!(error instanceof NetError)) throw error;
        attempts.failure = error.message;
      }
      const last = calls.at(-1);
      const isRefused =
        last && (REFUSALS.includes(last.answer.response.status) || isBusy(last.answer.response));
      attempts.isOver =
        attempts.failure !== undefined || isRefused || (wantsData ? last?.holdsData : last?.isAccepted);
      if (attempts.isOver) break;
    }
    attempts.isOver ||= calls.some(({ isAccepted }) => isAccepted) && !endsInKey(described);
    return calls.slice(before);
  }

  /** A request may be rejected for an optional parameter's example, or for the lack of one that is not marked as required. */
  private secondTryOf(described: ApiOperation, call: Call): Proposal | undefined {
    const { status } = call.answer.response;
    const optional = described.query.filter(({ isRequired }) => !isRequired);
    const query = new Map(call.query);
    const hasAny = optional.some(({ name }) => query.has(name));
    const mayHelp =
      [400, 422, 500].includes(status) || (status === 404 && (hasAny || described.path.length === 0));
    if (!mayHelp || optional.length === 0) return undefined;
    for (const one of optional) {
      if (hasAny) query.delete(one.name);
      else query.set(one.name, this.valueFor(one, described) ?? one.sample);
    }
    const template = templateWith(described, { path: call.path, query });
    return this.options.http.classify(requestOf(template)).write ? undefined : { ...call, query, template };
  }

  private givenFor(name: string, { route }: ApiOperation): string | undefined {
    return givenValue(
      this.options.given,
      name,
      route.findLast((segment) => segment !== '' && !isVariable(segment)),
    );
  }

  private isWorthCalling(
    { template, candidate, path }: Proposal,
    { described, calls }: Attempts,
    makesUp: boolean,
  ): boolean {
    const { score, via } = candidate;
    if (calls.some((call) => call.template.url === template.url) || this.options.sent?.has(template.url))
      return false;
    if (this.options.http.classify(requestOf(template)).write !== undefined) return false;
    if (score >= SCORES.link) return true;
    if (!endsInKey(described) && this.candidates.isUnderMissing(described, path)) return false;
    if (score === SCORES.sample)
      return (
        makesUp &&
        calls.every(({ candidate: { score: earlier } }) => earlier > score && earlier < SCORES.namesake)
      );

    const failed = calls.filter(({ isAccepted }) => !isAccepted);
    // Where the records are known to exist, other ways of naming them will do no better.
    const isSettled = calls.some((call) => call.candidate.score >= SCORES.likeProven);
    if (isSettled && (score < SCORES.likeProven || failed.length >= MAX_CALLS.inOneWay)) return false;
    const alike = failed.filter((call) => call.candidate.via === via);
    return calls.length < MAX_CALLS.ofOperation && alike.length < MAX_CALLS.inOneWay;
  }

  private proposalOf(described: ApiOperation, candidate: Candidate, linked?: Map<string, string>): Proposal {
    const query = new Map<string, string>();
    let { score } = candidate;
    for (const parameter of described.query) {
      const { name, isRequired } = parameter;
      // An example may filter a list down to nothing that its consumers could take.
      const isSent =
        isRequired ||
        this.givenFor(name, described) !== undefined ||
        (parameter.source === 'example' && !this.isProducer(described));
      const value = linked?.get(name) ?? (isSent ? this.valueFor(parameter, described) : undefined);
      if (value !== undefined) query.set(name, value);
      else if (isRequired && !linked) score = SCORES.sample;
    }
    const { path } = candidate;
    return {
      path,
      query,
      candidate: { ...candidate, score },
      template: templateWith(described, { path, query }),
    };
  }
}

export function endsInKey({ route }: ApiOperation): boolean {
  return isVariable(route.findLast(Boolean) ?? '');
}

/** Producers need fewer values than their consumers, and have shorter paths. */
function depthOf({ described: { path, query, route } }: Attempts): number {
  const needed = path.length + query.filter(({ isRequired }) => isRequired).length;
  return needed === 0 ? 0 : 1000 * needed + route.length;
}
