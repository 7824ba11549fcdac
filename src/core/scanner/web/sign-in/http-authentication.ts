import { basicAuthorization } from '../../../platform/net/credentials.js';
import type { HttpResponse } from '../../../platform/net/http-message.js';
import { isSameSiteRedirect } from '../../../platform/net/scope.js';
import { SignInError } from '../../engine/sign-in-error.js';
import { type Attempt, atStep, type Login } from './attempt.js';
import { challengesOf, Digest } from './digest.js';

export function asksForHttpAuthentication(response: HttpResponse): boolean {
  return challengesOf(response).some(({ scheme }) => scheme === 'basic' || scheme === 'digest');
}

/** Answers a challenge for Digest, or else Basic. */
export async function signInByChallenge(
  { url: named, user = '', password }: Login,
  challenge: HttpResponse,
  attempt: Attempt,
): Promise<void> {
  const { url } = challenge;
  const { headers } = attempt;
  if (url.origin !== new URL(named).origin && !isSameSiteRedirect(new URL(named), url))
    throw new SignInError('password', `it is asked for by ${url.origin}, which --login-url does not name`);
  headers.digest = Digest.answering(challenge, user, password);
  if (!headers.digest) {
    if (!challengesOf(challenge).some(({ scheme }) => scheme === 'basic'))
      throw new SignInError('password', 'the site asks for a kind of HTTP Digest that is not supported');
    headers.set(url.origin, basicAuthorization(`${user}:${password}`));
  }
  const { status } = await atStep('password', attempt.send({ url, purpose: 'sign-in' }));
  if (status === 401)
    throw new SignInError('password', 'the site answered 401; check the user name and the password');
  attempt.origins.add(url.origin);
  await attempt.prove({ calls: [{ url }] });
}
