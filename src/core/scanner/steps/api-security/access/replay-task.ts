import * as z from 'zod';
import { hostOf } from '../../../../platform/net/host.js';
import type { HttpResponse } from '../../../../platform/net/http-message.js';
import { ANONYMOUS } from '../../../../shared/contracts/sign-in.js';
import { listSome } from '../../../../shared/support/text.js';
import { idsOf } from '../../../engine/check.js';
import { identityOf } from '../../../engine/identity.js';
import type { Task, Unit } from '../../../engine/step.js';
import { kindOf } from '../../../web/extract/index.js';
import { evidenceOf } from '../../../web/pages/evidence.js';
import { requestOf } from '../../../web/requests/request-of.js';
import { requestTemplateSchema } from '../../../web/requests/request-template.js';
import { missingRoleCheck, otherUsersRecord } from '../checks/registry.js';
import { holdsMost, marksOf } from './content.js';
import { accessOf } from './read.js';
import { hasCsrfHeader, sendAs, withCsrfTokens } from './survey.js';

const MAX_FIELDS_NAMED = 20;

/** `user` is whom it signs in as, which outlasts a new name or token. */
const whoSchema = z.object({
  name: z.string(),
  user: z.string(),
  csrfTokens: z.record(z.string(), z.string()).default({}),
});
const marksSchema = z.array(z.int());

const replaySchema = z.object({
  operation: requestTemplateSchema,
  kind: z.enum(['record', 'page']),
  owner: whoSchema,
  viewer: whoSchema,
  /** Hashes of the owner's content that the viewer got. */
  marks: marksSchema,
  isSure: z.boolean(),
  /** With the parameter, the same for every record of the route. */
  route: z.string(),
  parameter: z.string().nullable(),
  /** A read that shows the viewer to be signed in, with what only a signed-in user got there. */
  control: z.object({ operation: requestTemplateSchema, marks: marksSchema }).nullable(),
});
export type Replay = z.infer<typeof replaySchema>;

/** Makes one identity's read as its owner and as another, and reports if both get the owner's content. */
export const replayTask: Task<Replay> = {
  id: 'api_security.access_replay',
  step: 'api_security',
  input: replaySchema,
  checks: idsOf([otherUsersRecord, missingRoleCheck]),
  retest: { provesReach: true },
  concurrency: { total: 16, perHost: 4 },
  priority: 'first',
  describe: ({ operation: { method, url, body }, viewer }) => ({
    host: hostOf(url),
    place: `${method} ${url} (as ${viewer.name})`,
    identity: JSON.stringify([method, url, body, viewer.name]),
  }),

  async run(replay, unit) {
    const { operation: template, kind, marks } = replay;
    const doubt = (reason: string): void =>
      unit.cover({ status: 'skipped', reason: `Cannot tell: ${reason}` });
    const [owner, viewer] = [nameInPlan(replay.owner, unit), nameInPlan(replay.viewer, unit)];
    if (owner === undefined || viewer === undefined || owner === viewer)
      return doubt(
        `this scan has no identity "${(owner === undefined ? replay.owner : replay.viewer).name}" that signs in as it did`,
      );

    const own = await sendAs(withCsrfTokens(template, replay.owner.csrfTokens), owner, unit);
    if (accessOf(own) !== 'granted')
      return doubt(`${owner} no longer gets it either (${own.status}). Check the credentials`);
    const replayed = await sendAs(withCsrfTokens(template, replay.viewer.csrfTokens), viewer, unit);
    const access = accessOf(replayed);
    if (access === 'failed') return doubt(`the server answered ${replayed.status} to ${viewer}`);

    const [ofOwner, ofViewer] = [
      marksOf(own),
      access === 'granted' ? marksOf(replayed) : new Map<number, string>(),
    ];
    const isPage = kindOf(own) === 'html';
    const lasting = marks.filter((mark) => ofOwner.has(mark));
    if (lasting.length === 0 && access === 'granted')
      return doubt(`${owner} now gets other content than the flaw was found with. A complete scan can tell`);
    if (!holdsMost(lasting, ofViewer, isPage)) {
      // Part of a leak is no fix, though a heading may remain.
      if (lasting.filter((mark) => ofViewer.has(mark)).length > lasting.length / 3)
        return doubt(`${viewer} still gets part of the content`);
      if (viewer !== ANONYMOUS && !(await isSignedIn(viewer, replay, unit)))
        doubt(`${viewer} may no longer be signed in. Give fresh credentials`);
      return;
    }

    const anonymous = viewer === ANONYMOUS ? [] : [await sendAs(template, ANONYMOUS, unit)];
    const fields = listSome(
      [...new Set(lasting.flatMap((mark) => ofViewer.get(mark) ?? []))],
      MAX_FIELDS_NAMED,
    );
    const who = viewer === ANONYMOUS ? 'An anonymous user' : `The identity "${viewer}"`;
    const summary =
      `${who} got a ${kind} of "${owner}" that it was never offered. The first response is its own, and the second the owner's. Both hold the same values in: ${fields}.` +
      `${anonymous.map(({ status }) => ` An anonymous user got status ${status}.`)} The values are not kept.`;
    const exhibit = (response: HttpResponse) => ({ response, excerpt: `(Values not shown: ${fields})` });
    unit.report(kind === 'record' ? otherUsersRecord : missingRoleCheck, {
      location: template.url,
      cause: replay.route,
      parameter: replay.parameter ?? undefined,
      confidence: replay.isSure ? 'confirmed' : 'likely',
      ordinary: own,
      evidence: evidenceOf(
        summary,
        [exhibit(replayed), exhibit(own), ...anonymous.map((response) => ({ response }))],
        unit.redactor,
      ),
    });
  },
};

function nameInPlan({ name, user }: Replay['owner'], { plan }: Unit): string | undefined {
  if (name === ANONYMOUS) return name;
  const same = plan.identities.filter((identity) => identityOf(plan, identity) === user);
  // Opaque tokens all look alike, so only the name tells their holders apart.
  return (same.find((identity) => identity.name === name) ?? (user.startsWith('user ') ? same[0] : undefined))
    ?.name;
}

/** A lapsed session or CSRF token is refused just as a fix would refuse it. */
async function isSignedIn(name: string, { operation, control }: Replay, unit: Unit): Promise<boolean> {
  if (!control || (hasCsrfHeader(operation) && !hasCsrfHeader(control.operation))) return false;
  const send = (as: string): Promise<HttpResponse> =>
    unit.http.send({ ...requestOf(control.operation), as }, { isControl: true });
  const own = await send(name);
  if (accessOf(own) !== 'granted') return false;
  const anonymous = await send(ANONYMOUS);
  const [ofUser, ofNobody] = [marksOf(own), marksOf(anonymous)];
  return (
    accessOf(anonymous) === 'refused' || control.marks.some((mark) => ofUser.has(mark) && !ofNobody.has(mark))
  );
}
