import { BrowserUnavailable } from '../../../platform/net/browser/browser.js';
import type { BrowserState } from '../../../platform/net/http/identity.js';
import { SignInError } from '../../engine/sign-in-error.js';
import { type Attempt, NOTHING_DIFFERS } from './attempt.js';
import { resumeInBrowser } from './browser/sign-in.js';
import { takeOverState } from './browser/take-over.js';

/** Takes up a session that a person's browser has made. Only the application itself can renew it, as it loads. */
export async function signInWithState(state: BrowserState, attempt: Attempt): Promise<void> {
  if (!attempt.isRenewal) takeOverState(state, attempt);
  const isProven = (): Promise<boolean> => attempt.prove({ pages: attempt.targets });
  if (state.origins.length === 0 && (await isProven())) return;

  const advice = attempt.isRenewal ? 'The saved session has run out' : 'The saved session may have run out';
  const failure = new SignInError('session', `${NOTHING_DIFFERS}. ${advice}: save it again`);
  try {
    if (attempt.hasBrowser) return await resumeInBrowser(attempt, failure);
  } catch (error) {
    if (!(error instanceof BrowserUnavailable)) throw error;
  }
  if (state.origins.length === 0) throw failure;
  if (!(await isProven()))
    throw new SignInError('session', `${NOTHING_DIFFERS}. A session in local storage needs the browser`);
}
