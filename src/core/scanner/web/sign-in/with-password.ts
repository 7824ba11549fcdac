import { BrowserUnavailable } from '../../../platform/net/browser/browser.js';
import { destinationOf } from '../../../platform/net/host.js';
import { isRedirect } from '../../../platform/net/http-message.js';
import { SignInError } from '../../engine/sign-in-error.js';
import type { Page } from '../pages/page.js';
import { type Attempt, type Login, NOTHING_DIFFERS, namesLoginPage } from './attempt.js';
import { PasswordNotSent, resumeInBrowser, screenshotOf, signInInBrowser } from './browser/sign-in.js';
import { asksForHttpAuthentication, signInByChallenge } from './http-authentication.js';
import { FormRefused, findLoginPage, openLoginPage, plainFormOf, submitSignIn } from './submit-form.js';

/**
 * Chooses how to send the password before it is sent, as there is no second try. A page's scripts may do anything to a
 * form, so such a page gets the browser.
 */
export async function signInWithPassword(login: Login, attempt: Attempt): Promise<void> {
  const isInScope = !attempt.gate.scope.check(destinationOf(new URL(login.url)))?.allowWith;
  const page = isInScope ? await openLoginPage(login, attempt) : undefined;
  const form = page && plainFormOf(page, login, attempt);
  if (page && typeof form !== 'object' && asksForHttpAuthentication(page.response))
    return signInByChallenge(login, page.response, attempt);

  // To a user who is still signed in, the page shows no form.
  if (attempt.isRenewal && page?.isSuccess && typeof form !== 'object' && (await attempt.prove({}))) return;
  let noBrowser = 'That needs the browser, which this scan does not have';
  if (attempt.hasBrowser && (!page || typeof form !== 'object' || hasScripts(page) || login.totp)) {
    try {
      return await signInInBrowser(login, attempt);
    } catch (error) {
      if (error instanceof BrowserUnavailable) noBrowser = error.message;
      else if (!(error instanceof PasswordNotSent && typeof form === 'object')) throw error;
    }
  }
  if (!page || isRedirect(page.response))
    throw new SignInError('provider', `${login.url} leads out of scope. ${noBrowser}`);
  const mayLookFurther = !form && !namesLoginPage(login, attempt);
  const found = mayLookFurther ? await findLoginPage(page.url, page.links, attempt) : undefined;
  await signInByForm(login, found ?? page, attempt, noBrowser);
}

async function signInByForm(login: Login, page: Page, attempt: Attempt, noBrowser: string): Promise<void> {
  const form = plainFormOf(page, login, attempt);
  try {
    if (typeof form === 'string') throw new FormRefused('form', form, page);
    if (!form) {
      const reason = `${login.url} (status ${page.status}) has no sign-in form that works without JavaScript`;
      throw new SignInError('form', page.status < 400 ? `${reason}. ${noBrowser}` : reason);
    }
    const landing = await submitSignIn(login, page, form, attempt);
    if (await attempt.prove({ landing: landing.response })) return;
    const advice = 'Check the user name and the password, or give a session with --storage-state';
    const failure = new FormRefused('session', `afterwards ${NOTHING_DIFFERS}. ${advice}`, landing);
    // The form may have led to a single-page application, whose one page is the same for everyone.
    if (!attempt.hasBrowser || !hasScripts(landing)) throw failure;
    await resumeInBrowser(attempt, failure);
  } catch (error) {
    if (error instanceof FormRefused && attempt.hasBrowser)
      error.screenshot ??= await screenshotOf(error.page.response, login, attempt);
    throw error;
  }
}

function hasScripts({ text }: Page): boolean {
  return /<script\b|\son(?:submit|click)\s*=/i.test(text);
}
