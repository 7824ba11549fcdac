import { givenValue } from './given-values.js';
import {
  type ApiOperation,
  type ApiParameter,
  countPlaceholders,
  isVariable,
  keyOfRoute,
} from './operation.js';
import { type ApiRecord, fieldsFor, fits, isUsable, stemOf, subjectOf } from './records.js';
import type { SeenList, SeenValues, Source } from './seen-values.js';

const MAX_PARENTS = { proven: 5, unproven: 2 };
const MAX_FIELDS_TRIED = 3;

/** How much each source of values is trusted. */
export const SCORES = {
  given: 3000,
  link: 2500,
  proven: 2000,
  /** Found in the same way as a value that the API has accepted. */
  likeProven: 1000,
  example: 800,
  address: 700,
  collection: 600,
  accepted: 450,
  namesake: 400,
  part: 330,
  field: 300,
  elsewhere: 200,
  sample: 0,
};
const PENALTIES = { ofLaterField: 20, ofLaterRecord: 15, ofOtherParent: 150 };

/** Values for the placeholders of a route, up to some segment. */
export interface Candidate {
  path: readonly string[];
  score: number;
  /** How it was found. */
  via: string;
}

/** The placeholders that name one record together, as `{owner}/{repo}` do, and what comes before them. */
interface Key {
  route: readonly string[];
  start: number;
  end: number;
  parameters: ApiParameter[];
}

/** Proposes values for the paths of an API, and learns from what it accepts. */
export class Candidates {
  private readonly routes = new Set<string>();
  private readonly prefixes = new Set<string>();
  private readonly proven = new Map<string, Map<string, Candidate>>();
  /** By path: how often something was found under it. The record with most in it is tried first. */
  private readonly yields = new Map<string, number>();
  private readonly missing = new Set<string>();

  constructor(
    operations: readonly ApiOperation[],
    private readonly seen: SeenValues,
    private readonly given: Readonly<Record<string, string>>,
  ) {
    for (const { route } of operations) {
      this.routes.add(keyOfRoute(route));
      for (const end of route.keys()) this.prefixes.add(keyOfRoute(route.slice(0, end + 1)));
    }
  }

  /** The best first. The description's samples come last. */
  of(described: ApiOperation): Candidate[] {
    return this.upTo(described, described.route.length);
  }

  /** Whether other operations take the records that this one lists. */
  isProducer({ route }: ApiOperation): boolean {
    return this.prefixes.has(`${keyOfRoute(route)}/{}`);
  }

  /** Whether the operation lies under a record that the API has said is not there. */
  isUnderMissing({ route }: ApiOperation, path: readonly string[]): boolean {
    return endsOfKeys(route).some((end) => this.missing.has(identityAt(route, end, path)));
  }

  noteMissing({ route }: ApiOperation, path: readonly string[]): void {
    const end = route.findLastIndex(Boolean) + 1;
    if (isVariable(route[end - 1] ?? '')) this.missing.add(identityAt(route, end, path));
  }

  noteAccepted({ route }: ApiOperation, { path, via }: Candidate, holdsData: boolean): void {
    const ends = endsOfKeys(route);
    for (const end of ends) {
      const prefix = route.slice(0, end);
      const identity = identityAt(route, end, path);
      const known = this.proven.get(keyOfRoute(prefix)) ?? new Map<string, Candidate>();
      const own = {
        path: path.slice(0, countPlaceholders(prefix)),
        score: SCORES.proven,
        via: end === ends.at(-1) ? via : '',
      };
      if (!known.has(identity)) this.proven.set(keyOfRoute(prefix), known.set(identity, own));
      if (holdsData) this.yields.set(identity, (this.yields.get(identity) ?? 0) + 1);
    }
  }

  private upTo(described: ApiOperation, length: number): Candidate[] {
    const key = this.lastKey(described, length);
    if (!key) return [{ path: [], score: SCORES.proven, via: '' }];
    const { route, start, end, parameters } = key;
    const proven = [...(this.proven.get(keyOfRoute(route.slice(0, end))) ?? [])];
    const ways = new Set(proven.map(([, { via }]) => via));
    const parents = this.parentsOf(described, start);
    const found = [
      ...this.fromAddresses(described, key),
      ...parents.flatMap((parent) =>
        this.under(parent.path, key).map((one) => ({
          ...one,
          score: parent.score === SCORES.sample ? SCORES.sample : one.score,
        })),
      ),
    ];
    const all = [
      ...proven.map(([identity, one]) => ({
        ...one,
        score: one.score + Math.min(this.yields.get(identity) ?? 0, 400),
      })),
      ...found.map((one) =>
        ways.has(one.via) ? { ...one, score: Math.max(one.score, SCORES.likeProven) } : one,
      ),
    ].sort((a, b) => b.score - a.score);

    const [parent] = parents;
    const samples = [...(parent?.path ?? []), ...parameters.map(({ sample }) => sample)];
    all.push({ path: samples, score: SCORES.sample, via: 'sample' });
    return distinct(all.map((one) => this.withGiven(one, described, key)).sort((a, b) => b.score - a.score));
  }

  /** The user's values always stand. */
  private withGiven(
    candidate: Candidate,
    { path: all }: ApiOperation,
    { route, start, parameters }: Key,
  ): Candidate {
    const places = route.flatMap((segment, at) =>
      Array.from({ length: countPlaceholders([segment]) }, () => at),
    );
    const values = candidate.path.map((_, at) =>
      givenValue(
        this.given,
        all[at]?.name ?? '',
        route.slice(0, places[at]).findLast((one) => !isVariable(one)),
      ),
    );
    const isAllGiven = values.slice(-parameters.length).every((value) => value !== undefined);
    const isSample = candidate.score === SCORES.sample && countPlaceholders(route.slice(0, start)) > 0;
    const path = candidate.path.map((value, at) => values[at] ?? value);
    return isAllGiven && !isSample ? { path, score: SCORES.given, via: 'given' } : { ...candidate, path };
  }

  private lastKey({ route, path }: ApiOperation, length: number): Key | undefined {
    const end = route.slice(0, length).findLastIndex(isVariable) + 1;
    if (end === 0) return undefined;
    let start = end - 1;
    while (isVariable(route[start - 1] ?? '') && !this.routes.has(keyOfRoute(route.slice(0, start)))) start--;
    const parameters = path.slice(
      countPlaceholders(route.slice(0, start)),
      countPlaceholders(route.slice(0, end)),
    );
    return { route, start, end, parameters };
  }

  private parentsOf(described: ApiOperation, length: number): Candidate[] {
    const all = this.upTo(described, length);
    const trusted = all.filter(({ score }) => score >= SCORES.likeProven);
    if (trusted.length > 0) return trusted.slice(0, MAX_PARENTS.proven);
    const end = described.route.slice(0, length).findLastIndex(isVariable) + 1;
    const open = all.filter(({ path }) => !this.missing.has(identityAt(described.route, end, path)));
    return open.length > 0 ? open.slice(0, MAX_PARENTS.unproven) : all.slice(-1);
  }

  /** From URLs that lead through this very route. */
  private fromAddresses({ path: parameters }: ApiOperation, { route, start, end }: Key): Candidate[] {
    const prefix = route.slice(0, end);
    const word = route.slice(0, start).findLast((segment) => !isVariable(segment)) ?? '';
    return this.seen.pathsWith(word).flatMap((segments) => {
      const path = segments.slice(0, end).filter((_, at) => isVariable(prefix[at] ?? ''));
      const matches = prefix.every((segment, at) =>
        isVariable(segment)
          ? /^\{[^{}]*\}$/.test(segment) && this.mayBeValue(prefix, at, segments[at])
          : segment === segments[at],
      );
      const isFit = matches && path.every((value, at) => parameters[at] && fits(parameters[at], value));
      return isFit ? [{ path, score: SCORES.address, via: 'address' }] : [];
    });
  }

  /** In `/users/search`, the last word is another route's. */
  private mayBeValue(route: readonly string[], at: number, value: string | undefined): boolean {
    return isUsable(value) && !this.prefixes.has(keyOfRoute([...route.slice(0, at), value]));
  }

  private under(parent: readonly string[], key: Key): Candidate[] {
    const { route, start, parameters } = key;
    const collection = keyOfRoute(route.slice(0, start));
    const word = isVariable(route[start - 1] ?? '') ? '' : (route[start - 1] ?? '');
    const isWithin = ({ path }: Source): boolean => parent.every((value, at) => path[at] === value);
    const scoreOf = (source: Source, score: number): number =>
      isWithin(source) ? score : score - PENALTIES.ofOtherParent;
    const last = parameters.findLast(({ source }) => source !== 'choice');
    const stated = parameters.map(({ sample }) => sample);
    const found: Candidate[] = [];
    const add = (values: readonly string[], score: number, via: string): void => {
      found.push({ path: [...parent, ...values], score, via });
    };
    if (parameters.every(({ source }) => source !== 'made-up')) add(stated, SCORES.example, 'example');
    if (!last) return found;

    const addList = (list: SeenList, score: number): void => {
      for (const [at, record] of list.records.entries())
        for (const [rank, fields] of choicesIn(record, parameters, last).entries())
          add(
            fields.map((field, place) => (field === undefined ? stated[place] : record.get(field)) ?? ''),
            score - rank * PENALTIES.ofLaterField - at * PENALTIES.ofLaterRecord,
            `${list.route} ${list.isSubject} ${fields}`,
          );
    };
    for (const list of this.seen.listsAt(collection).filter(isWithin)) addList(list, SCORES.collection);
    for (const name of new Set([stemOf(word), subjectOf(last.name)])) {
      // A namesake under another parent, such as another order's item, does not belong to this one.
      const lists = this.seen.listsOf(name).filter((list) => isWithin(list) || list.path.length === 0);
      for (const list of lists) addList(list, scoreOf(list, list.isSubject ? SCORES.namesake : SCORES.part));
    }
    if (parameters.filter(({ source }) => source !== 'choice').length > 1) return found;

    const withLast = (value: string): string[] => stated.with(parameters.indexOf(last), value);
    for (const field of this.seen.acceptedFor(last.name).filter(isWithin))
      add(withLast(field.value), SCORES.accepted, `accepted by ${field.route}`);
    for (const field of this.seen.fieldsNamed(last.name).filter(({ value }) => fits(last, value)))
      add(withLast(field.value), scoreOf(field, SCORES.field), `field of ${field.route}`);
    // The site's `/orders/17` is likely to be the API's `/v1/orders/17`.
    for (const segments of word === '' ? [] : this.seen.pathsWith(word)) {
      const value = segments[segments.findIndex((segment) => stemOf(segment) === stemOf(word)) + 1];
      if (value !== undefined && this.mayBeValue(route, start, value) && fits(last, value))
        add(withLast(value), SCORES.elsewhere, 'another address');
    }
    return found;
  }
}

/** A field for each parameter, or none where it keeps its sample. Only the last parameter has alternatives. */
function choicesIn(
  record: ApiRecord,
  parameters: readonly ApiParameter[],
  last: ApiParameter,
): (string | undefined)[][] {
  const taken: (string | undefined)[] = [];
  for (const parameter of parameters) {
    const fields = parameter === last ? [] : fieldsFor(parameter, record);
    const isOwn = (field: string): boolean => parameter.source !== 'choice' || field === parameter.name;
    taken.push(fields.find((field) => isOwn(field) && !taken.includes(field)));
  }
  const lacksOne = parameters.some(
    (one, at) => one !== last && one.source === 'made-up' && taken[at] === undefined,
  );
  if (lacksOne) return [];
  return fieldsFor(last, record)
    .filter((field) => !taken.includes(field))
    .slice(0, MAX_FIELDS_TRIED)
    .map((field) => taken.with(parameters.indexOf(last), field));
}

function endsOfKeys(route: readonly string[]): number[] {
  return route.flatMap((segment, at) => (isVariable(segment) ? [at + 1] : []));
}

function identityAt(route: readonly string[], end: number, path: readonly string[]): string {
  const prefix = route.slice(0, end);
  return JSON.stringify([keyOfRoute(prefix), path.slice(0, countPlaceholders(prefix))]);
}

function distinct(candidates: readonly Candidate[]): Candidate[] {
  const seen = new Set<string>();
  return candidates.filter(({ path }) => !seen.has(path.join('\n')) && seen.add(path.join('\n')));
}
