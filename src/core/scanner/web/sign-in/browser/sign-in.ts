import type { SignInTab } from '../../../../platform/net/browser/sign-in-tab.js';
import type { BrowserState } from '../../../../platform/net/http/identity.js';
import { type HttpResponse, isRedirect } from '../../../../platform/net/http-message.js';
import { isStaticFile } from '../../../../platform/net/writes/url-signs.js';
import { sleep } from '../../../../shared/support/abort.js';
import { messageOf } from '../../../../shared/support/errors.js';
import { truncate } from '../../../../shared/support/text.js';
import { SignInError } from '../../../engine/sign-in-error.js';
import { type Attempt, type Login, NOTHING_DIFFERS } from '../attempt.js';
import { callOf } from '../prove-sign-in.js';
import { Driver } from './driver.js';
import { takeOverTab, tokensInStorage } from './take-over.js';
import { SignInTraffic } from './traffic.js';
import { conceal } from './view.js';
import { Walk } from './walk.js';

/** An application that is still starting has made no call that would prove the session. */
const STARTING_MS = 1000;
/** A page waits for its scripts, and they for their data. */
const LOAD_TIMEOUTS = 3;
const NO_STATE: BrowserState = { cookies: [], origins: [] };

/** The sign-in failed before the password had left, so another way may be tried. */
export class PasswordNotSent extends SignInError {}

export function signInInBrowser(login: Login, attempt: Attempt): Promise<void> {
  const traffic = new SignInTraffic(new URL(login.url), attempt);
  return inTab(attempt, traffic, NO_STATE, async (tab) => {
    const driver = new Driver(tab, traffic, attempt);
    const walk = new Walk(login, driver, attempt);
    try {
      await walk.toPassword();
      const isProven = await takeOverSession(tab, traffic, attempt, () => walk.toEnd());
      if (isProven || wasGivenToken(traffic, attempt)) return;
      if (traffic.returnsTo) throw new SignInError('provider', 'it did not lead back to the application');
      const advice = 'Check the user name and the password, or give a session with --storage-state';
      throw new SignInError('session', `afterwards ${NOTHING_DIFFERS}. ${advice}`);
    } catch (error) {
      attempt.gate.signal.throwIfAborted();
      const step = error instanceof SignInError ? error.step : driver.step;
      const message =
        error instanceof SignInError ? error.message : truncate(messageOf(error).replace(/\n.*/s, ''), 160);
      const failure = new (
        walk.hasSentPassword || (step === 'password' && traffic.submissions > 0)
          ? SignInError
          : PasswordNotSent
      )(step, message);
      await conceal(tab, login.password);
      failure.screenshot = await tab.screenshot();
      throw failure;
    }
  });
}

/** Opens the application with the identity's cookies and storage, to see what it makes of them. */
export function resumeInBrowser(attempt: Attempt, failure: SignInError): Promise<void> {
  const home = homeOf(attempt);
  if (!home) throw failure;
  const traffic = new SignInTraffic(home, attempt);
  return inTab(attempt, traffic, attempt.identity.browserState, async (tab) => {
    await tab.goTo(home);
    if (await takeOverSession(tab, traffic, attempt, () => tab.settle())) return;
    // The application has sent a token of its storage and had no refusal.
    const isRefused = traffic.responses.some(({ response }) => response.status === 401);
    if (!attempt.isRenewal && attempt.headers.names.length > 0 && !isRefused) return;
    failure.screenshot = await tab.screenshot();
    throw failure;
  });
}

/** Shows a response that has come already, since asking for it again would send the password again. */
export function screenshotOf(
  response: HttpResponse,
  login: Login,
  attempt: Attempt,
): Promise<Buffer | undefined> {
  const traffic = new SignInTraffic(response.url, attempt);
  traffic.begin('guessing');
  traffic.standIn = { ...response, status: 200 };
  return inTab(attempt, traffic, NO_STATE, async (tab) => {
    await tab.goTo(response.url);
    await conceal(tab, login.password);
    return tab.screenshot();
  }).catch(() => undefined);
}

async function inTab<Result>(
  { gate }: Attempt,
  { fetch }: SignInTraffic,
  state: BrowserState,
  work: (tab: SignInTab) => Promise<Result>,
): Promise<Result> {
  // The browser would take a failure of the sign-in for one of its own.
  const outcome = await gate
    .browser()
    .withSignInTab(fetch, state, LOAD_TIMEOUTS * gate.timeoutMs, (tab) =>
      work(tab).catch((error: unknown) => (error instanceof SignInError ? error : Promise.reject(error))),
    );
  if (outcome instanceof SignInError) throw outcome;
  return outcome;
}

/** Looks for a proof at once, after a pause, and after loading the application anew. */
async function takeOverSession(
  tab: SignInTab,
  traffic: SignInTraffic,
  attempt: Attempt,
  finishPages: () => Promise<void>,
): Promise<boolean> {
  const reload = (): Promise<void> => {
    traffic.begin('loading');
    return tab.goTo(homeOf(attempt) ?? tab.url);
  };
  for (const prepare of [undefined, () => sleep(STARTING_MS, attempt.gate.signal), reload]) {
    if (prepare === reload && traffic.returnsTo) break;
    await prepare?.();
    await (prepare === reload ? tab.settle() : finishPages());
    await takeOverTab(tab, traffic, attempt);
    const served = traffic.responses.toReversed().filter(({ response }) => response.status < 400);
    const landing = served.find(({ kind, response }) => kind === 'page' && !isRedirect(response))?.response;
    const calls = served
      .filter(
        ({ kind, response }) =>
          kind === 'data' && response.request.method !== 'OPTIONS' && !isStaticFile(response.url),
      )
      .map(({ response }) => callOf(response.request))
      .filter((call) => !attempt.classify(call).write);
    const distinct = new Map(calls.map((call) => [`${call.url.pathname} ${call.body}`, call]));
    if (await attempt.prove({ calls: [...distinct.values()], landing })) return true;
  }
  return false;
}

/** An application may show a new user nothing that others do not see. Then the token that it has kept must do. */
function wasGivenToken({ verdict }: SignInTraffic, { identity }: Attempt): boolean {
  return (
    verdict !== undefined &&
    verdict.status < 300 &&
    tokensInStorage(identity.storage).some((token) => verdict.body.includes(token))
  );
}

function homeOf({ targets, origins }: Attempt): URL | undefined {
  const [origin] = origins;
  return targets.find((target) => origins.has(target.origin)) ?? (origin ? new URL(origin) : undefined);
}
