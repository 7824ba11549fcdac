import type { Actor } from '../../access/accounts/actor.js';
import { audit } from '../../access/accounts/audit.js';
import { Traffic } from '../../platform/net/traffic.js';
import type { Database } from '../../platform/store/sql.js';
import { identityOf } from '../../scanner/engine/identity.js';
import { gateOf, redactorOf } from '../../scanner/engine/plan-gate.js';
import { SignInError } from '../../scanner/engine/sign-in-error.js';
import { SignInSession } from '../../scanner/web/sign-in/session.js';
import type { SignInResult } from '../../shared/contracts/sign-in.js';
import { NEVER_ABORTS, withChildSignal } from '../../shared/support/abort.js';
import { ParapetError } from '../../shared/support/errors.js';
import { listSome } from '../../shared/support/text.js';
import { authorizedPlan } from './authorize.js';
import { assertTestingHours } from './lifecycle.js';
import type { RequestWithApps } from './plan-apps.js';
import { planScan } from './plan-scan.js';

const ONLY_HEADERS = 'It has only headers, which are sent as they are.';

/** Signs each identity in as a scan would, under the same rules, and scans nothing. */
export async function testSignIn(
  db: Database,
  request: RequestWithApps,
  actor: Actor,
  signal: AbortSignal = NEVER_ABORTS,
): Promise<SignInResult[]> {
  const crawl = { ...request, steps: ['web_crawl'], type: undefined, preset: undefined, apps: [] };
  const draft = await planScan(db, crawl, actor);
  if (draft.identities.length === 0)
    throw new ParapetError(
      'There is no sign-in to test. Give a password, a saved session or an OAuth client.',
    );
  const plan = await authorizedPlan(db, draft, request.authorized ? actor.name : undefined, signal);
  assertTestingHours(plan);
  const redactor = redactorOf(plan);
  await audit(db, actor, 'scan.test_sign_in', plan.project.name, redactor.text(listSome(plan.targets, 5)));

  return withChildSignal(signal, async (own) => {
    const sessions = new Map<string, SignInSession | undefined>();
    const gate = gateOf(plan, own, new Traffic(), {
      onRefusal: () => {},
      sessionOf(identity, gate) {
        const host = { gate, onFailure: () => {}, onSecrets: (secrets: string[]) => redactor.learn(secrets) };
        return sessions.set(identity.name, SignInSession.of(identity, plan, host)).get(identity.name);
      },
    });
    try {
      const results: SignInResult[] = [];
      for (const identity of plan.identities) {
        const result = await resultOf(identity.name, sessions.get(identity.name), identityOf(plan, identity));
        results.push({ ...result, message: redactor.text(result.message) });
      }
      return results;
    } finally {
      await gate.close();
    }
  });
}

async function resultOf(
  name: string,
  session: SignInSession | undefined,
  who: string,
): Promise<SignInResult> {
  const plain = { name, step: null, screenshot: null };
  if (!session) return { ...plain, status: 'untested', message: ONLY_HEADERS };
  try {
    await session.ready();
    return { ...plain, status: 'signed_in', message: `Signed in as ${who}. ${session.summary}` };
  } catch (error) {
    if (!(error instanceof SignInError)) throw error;
    const screenshot = error.screenshot?.toString('base64') ?? null;
    return { name, status: 'failed', message: error.describe(name), step: error.step, screenshot };
  }
}
