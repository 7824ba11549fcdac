import * as z from 'zod';
import { hostOf } from '../../../../platform/net/host.js';
import type { AccessOutcome } from '../../../../shared/contracts/access.js';
import { digestOf } from '../../../../shared/support/digest.js';
import { groupBy } from '../../../../shared/support/group.js';
import { idsOf } from '../../../engine/check.js';
import { identityOf } from '../../../engine/identity.js';
import type { Task, Unit } from '../../../engine/step.js';
import { recordOf } from '../../../web/api/json.js';
import { missingRoleCheck, otherUsersRecord } from '../checks/registry.js';
import { compareIdentities } from './compare.js';
import { type Exposure, Judge } from './judge.js';
import type { Read } from './read.js';
import { type Replay, replayTask } from './replay-task.js';
import { hasCsrfHeader, Survey, withCsrfTokens } from './survey.js';
import type { Visitor } from './visitor.js';

const MAX_MARKS_KEPT = 40;
const MAX_PLACES_OF_A_ROUTE = 4;

/** `noted` makes it run again if the scan has found more since. */
const inputSchema = z.object({ origin: z.string(), noted: z.int() });

/** Finds out what each identity is offered at an origin, and what it gets of the others'. */
export const surveyTask: Task<z.infer<typeof inputSchema>> = {
  id: 'api_security.access',
  step: 'api_security',
  input: inputSchema,
  checks: idsOf([otherUsersRecord, missingRoleCheck]),
  concurrency: { total: 4, perHost: 1 },
  describe: ({ origin }, { identities }) => ({
    host: hostOf(origin),
    place: `${origin}/…`,
    size: identities.length + 1,
  }),

  async run({ origin }, unit) {
    const root = new URL(origin);
    const names = unit.plan.identities
      .map(({ name }) => name)
      .filter((name) => unit.http.hasIdentity(root, name) || unit.http.sendsUserHeaders(root, name));
    if (names.length < 2)
      return unit.cover({ status: 'skipped', reason: 'Fewer than two identities sign in here' });

    const survey = new Survey(origin, names, unit);
    const judge = new Judge(survey);
    const exposures = await compareIdentities(survey, judge);
    const controls = new Map(survey.users.map((user) => [user, controlOf(user, survey)]));
    // Where anyone can read it, that is the flaw, and the other users add nothing.
    const reported = exposures.filter(
      ({ read, viewer }) =>
        viewer.isAnonymous || !exposures.some((other) => other.read === read && other.viewer.isAnonymous),
    );
    const replays = reported.map((exposure) =>
      replayOf(exposure, judge, controls.get(exposure.viewer), unit),
    );
    for (const alike of groupBy(
      replays,
      ({ kind, route, parameter }) => `${kind} ${route} ${parameter}`,
    ).values())
      for (const replay of alike.slice(0, MAX_PLACES_OF_A_ROUTE)) unit.enqueue(replayTask, replay);

    const compared = [...survey.reads.values()].filter((read) =>
      survey.users.some((user) => user.gets(read)),
    );
    for (const read of compared) record(read, exposures, survey, judge);
    for (const [{ template }, reason] of survey.failures)
      unit.cover({ status: 'failed', place: `${template.method} ${template.url}`, reason });
    for (const reason of survey.bounds)
      unit.cover({ status: 'skipped', place: `${origin}/… (${reason})`, reason });
    for (const reason of survey.mishaps)
      unit.cover({ status: 'partial', place: `${origin}/… (${reason})`, reason });

    const strangers = survey.users.filter((user) => !controls.get(user));
    const isTarget = unit.plan.targets.some((text) => text.startsWith(origin));
    if (strangers.length > 0)
      unit.cover({
        status:
          isTarget && (unit.plan.targets.length === 1 || strangers.length < names.length)
            ? 'partial'
            : 'skipped',
        reason: `Access control was not tested for ${strangers.map(({ name }) => name).join(' and ')}, who got nothing that an anonymous user does not. Check the credentials, and start the scan at a page for signed-in users`,
      });
    else if (!areDistinct(survey))
      unit.cover({
        status: 'skipped',
        reason: 'Every identity got the same responses. Give different users, each with records of their own',
      });
  },
};

/** A read by which it shows that the identity is signed in, and if it has a CSRF token, that this is valid. */
function controlOf(user: Visitor, { nobody }: Survey): Replay['control'] | undefined {
  const own = [...user.seen].filter(
    (read) => user.gets(read) && nobody.viewOf(read) && nobody.viewOf(read)?.access !== 'failed',
  );
  const marksAt = (read: Read): number[] =>
    [...(user.viewOf(read)?.marks ?? [])].filter(
      (mark) => !nobody.hasMet(mark) && !nobody.viewOf(read)?.marks.has(mark),
    );
  const closed = own.filter((one) => !nobody.gets(one)).sort((a, b) => a.slots.length - b.slots.length);
  const telling = [...closed, ...own.filter((one) => marksAt(one).length > 0)];
  const read = telling.find(({ template }) => hasCsrfHeader(template)) ?? telling[0];
  return (
    read && {
      operation: withCsrfTokens(read.template, user.csrfTokens),
      marks: marksAt(read).slice(0, MAX_MARKS_KEPT),
    }
  );
}

function areDistinct({ reads, users }: Survey): boolean {
  const describe = (read: Read, user: Visitor): string =>
    `${user.gets(read)} ${[...(user.viewOf(read)?.marks ?? [])]}`;
  return [...reads.values()].some(
    (read) => new Set(users.filter((user) => user.viewOf(read)).map((user) => describe(read, user))).size > 1,
  );
}

function replayOf(
  { read, owner, viewer, kind, keys, marks, isSure }: Exposure,
  judge: Judge,
  control: Replay['control'] | undefined,
  { plan }: Unit,
): Replay {
  const who = ({ name, csrfTokens }: Visitor): Replay['owner'] => {
    const identity = plan.identities.find((one) => one.name === name);
    return { name, user: identity ? identityOf(plan, identity) : name, csrfTokens };
  };
  const all = [...keys, ...judge.keysOf(read)];
  const isKey = (at: number | string): boolean => all.some((key) => key.at === at);
  const path = read.url.pathname.split('/').map((segment, at) => (isKey(at) ? '0' : segment));
  // One script or one GraphQL service may serve many routes.
  const { body } = read.template;
  const query = body?.type === 'json' ? /\{\s*(\w+)/.exec(`${recordOf(body.value).query}`)?.[1] : undefined;
  const named = read.slots.flatMap(({ at, value }) => {
    if (typeof at === 'number') return [];
    return isKey(at) ? [at] : /^[a-z_/.-]{1,40}$/i.test(value) && !body ? [`${at}=${value}`] : [];
  });
  return {
    operation: read.template,
    kind,
    owner: who(owner),
    viewer: who(viewer),
    marks: marks.slice(0, MAX_MARKS_KEPT),
    isSure,
    route: read.url.origin + path.join('/'),
    parameter: [...(query ? [query] : []), ...named.sort()].join(' ') || null,
    control: control ?? null,
  };
}

/** One row of the table of requests by identity, with its coverage. */
function record(read: Read, exposures: readonly Exposure[], survey: Survey, judge: Judge): void {
  const { unit, users, nobody } = survey;
  const exposed = exposures.filter((one) => one.read === read);
  const isOwn = (visitor: Visitor): boolean =>
    visitor.gets(read) && judge.isFor(read, visitor) && !exposed.some(({ viewer }) => viewer === visitor);
  const owners = users.filter(isOwn);
  const outcomeOf = (visitor: Visitor): AccessOutcome => {
    const access = visitor.viewOf(read)?.access;
    if (access !== 'granted') return access ?? 'not_sent';
    if (exposed.some(({ viewer }) => viewer === visitor)) return 'exposed';
    if (!visitor.isAnonymous && isOwn(visitor)) return 'offered';
    if (owners.length > 0 && !owners.some((owner) => judge.getsSame(read, owner, visitor)))
      return 'other_content';
    const isOpen = nobody.gets(read) && (visitor.isAnonymous || judge.getsSame(read, visitor, nobody));
    if (isOpen) return 'public';
    return owners.some((owner) => judge.outranks(visitor, owner)) ? 'higher_role' : 'shared';
  };
  const results = survey.visitors.map((visitor) => ({
    identity: visitor.name,
    status: visitor.viewOf(read)?.status ?? null,
    outcome: outcomeOf(visitor),
  }));
  const { method, url, body } = read.template;
  const fields = body ? read.slots.flatMap(({ at }) => (typeof at === 'string' ? [at] : [])) : [];
  unit.observe({ kind: 'access', data: { id: digestOf(read.id), method, url, fields, results } });

  const failed = results.find(({ outcome }) => outcome === 'failed');
  const place = `${method} ${url}`;
  if (failed)
    unit.cover({
      status: 'skipped',
      place,
      reason: `Cannot tell: the server answered ${failed.status} to ${failed.identity}`,
    });
  else if (!survey.failures.has(read)) unit.cover({ status: 'completed', place });
}
