import * as z from 'zod';
import { hostOf } from '../../../platform/net/host.js';
import type { HttpResponse } from '../../../platform/net/http-message.js';
import { ANONYMOUS } from '../../../shared/contracts/sign-in.js';
import { idsOf } from '../../engine/check.js';
import type { Task, Unit } from '../../engine/step.js';
import { wantedOf } from '../../engine/wanted-checks.js';
import { evidenceOf } from '../../web/pages/evidence.js';
import { cannotBeAnonymous } from '../../web/probing/as-anonymous.js';
import { Requester } from '../../web/probing/requester.js';
import { ORCHESTRATOR_CHECKS } from './checks/registry.js';
import type { OrchestratorCheck } from './orchestrators.js';

/** Enough bytes to recognise a response. A kubelet has no filter, so the rest of its list is left unread. */
const FIRST_BYTES = 512;

const inputSchema = z.object({ origin: z.string() });

/** Requests an origin's version anonymously, and goes on only if it looks like Kubernetes or etcd. */
export const orchestratorsTask: Task<z.infer<typeof inputSchema>> = {
  id: 'cloud_security.orchestrators',
  step: 'cloud_security',
  input: inputSchema,
  checks: idsOf(ORCHESTRATOR_CHECKS),
  retest: { readsRefusals: true },
  concurrency: { total: 32, perHost: 2 },
  describe: ({ origin }) => ({ host: hostOf(origin), place: origin }),

  async run({ origin }, unit) {
    if (cannotBeAnonymous(origin, unit)) return;
    const version = await ask(new URL('/version', origin), undefined, unit);
    for (const check of wantedOf(ORCHESTRATOR_CHECKS, unit)) {
      const isSettled = check.mayBe(version) && (await testAccess(check, origin, unit));
      // Another server in its place says nothing of an earlier finding, and etcd may have only its gRPC side on.
      const isDoubtful =
        !isSettled && (unit.onlyChecks !== undefined || (check.mayHaveOnlyGrpc && check.mayBe(version)));
      const reason = 'The response was neither data nor an authentication error from this API';
      unit.cover(
        isDoubtful
          ? { status: 'partial', reason, checks: [check.id] }
          : { status: 'completed', checks: [check.id] },
      );
    }
  },
};

/** Returns whether the API either allowed or refused a request. */
async function testAccess(check: OrchestratorCheck, origin: string, unit: Unit): Promise<boolean> {
  let hasRefused = false;
  for (const { path, body, success, action, severity } of check.requests) {
    const response = await ask(new URL(path, origin), body, unit);
    const text = response.body.toString();
    hasRefused ||= response.status >= 400 && check.refusal.test(text);
    const excerpt = success.exec(text)?.[0];
    if (excerpt === undefined) continue;
    const evidence = evidenceOf(
      `The API lets an anonymous user ${action}`,
      [{ response, excerpt }],
      unit.redactor,
    );
    unit.report(check, { location: origin, severity, evidence });
    return true;
  }
  return hasRefused;
}

function ask(url: URL, body: string | undefined, unit: Unit): Promise<HttpResponse> {
  const headers = { accept: 'application/json', 'accept-encoding': 'identity' };
  const request = {
    url,
    headers,
    as: ANONYMOUS,
    ...(body !== undefined && ({ method: 'POST', body, purpose: 'search' } as const)),
  };
  return new Requester(unit).ask(request, { firstBytes: FIRST_BYTES });
}
