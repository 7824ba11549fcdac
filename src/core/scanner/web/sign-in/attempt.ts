import { NetError, RefusedError } from '../../../platform/net/errors.js';
import type { Gate } from '../../../platform/net/gate.js';
import type { SessionChannel } from '../../../platform/net/http/identity.js';
import type { HttpResponse } from '../../../platform/net/http-message.js';
import type { SignInStep } from '../../../shared/contracts/sign-in.js';
import type { PlannedIdentity } from '../../engine/plan.js';
import { SignInError } from '../../engine/sign-in-error.js';
import type { OneTimeCodes } from './one-time-codes.js';
import type { Candidates } from './prove-sign-in.js';
import type { SessionHeaders } from './session-headers.js';

export type Login = NonNullable<PlannedIdentity['login']>;

/** What each way to sign in works with. */
export interface Attempt extends SessionChannel {
  gate: Gate;
  /** The targets that are URLs. */
  targets: readonly URL[];
  hasBrowser: boolean;
  isRenewal: boolean;
  headers: SessionHeaders;
  codes: OneTimeCodes | undefined;
  /** The origins at which the session holds. */
  origins: Set<string>;
  /** The origins of identity providers. */
  providers: Set<string>;
  /** Where the password was asked for. */
  form: { url: URL; passwordField: string } | undefined;
  redact(secrets: string[]): void;
  /** Whether the identity is signed in by now. */
  prove(candidates: Candidates): Promise<boolean>;
}

/** Whether the user has said where the sign-in is, and not just named the target. */
export function namesLoginPage({ url }: Login, { targets }: Attempt): boolean {
  return !targets.some(({ href }) => href === new URL(url).href);
}

export const NOTHING_DIFFERS = 'no page differs from what an anonymous user gets';

// Shorter values are preferences, whose words may be all over the site.
const SESSION_VALUE = /^[^=;]*="?([^;"]{16,1024})/;

/** @param lines Cookies, each as `name=value` and any attributes. */
export function secretsInCookies(lines: readonly string[]): string[] {
  return lines.flatMap((line) => SESSION_VALUE.exec(line)?.[1] ?? []);
}

/** Turns a failure to reach the site into one of this step. */
export function atStep(step: SignInStep, sending: Promise<HttpResponse>): Promise<HttpResponse> {
  return sending.catch((error: unknown) => {
    throw error instanceof NetError || error instanceof RefusedError
      ? new SignInError(step, error.message)
      : error;
  });
}
