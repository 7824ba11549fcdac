import { NetError, RefusedError } from '../../../platform/net/errors.js';
import { CookieStore } from '../../../platform/net/http/cookies.js';
import type { AnonymousSend, Session, SessionSend } from '../../../platform/net/http/session.js';
import {
  type HttpRequest,
  type HttpResponse,
  headerValues,
  redirectOf,
} from '../../../platform/net/http-message.js';
import { SIGN_IN_FAILED } from '../../../shared/contracts/scan.js';
import { classify } from '../classifier/classify.js';
import { isLikeFirst } from '../classifier/compare.js';
import { profileOf } from '../classifier/profile.js';
import { linksOf, proveSignIn, type SignInProof } from './prove-sign-in.js';
import { type Login, type SignedIn, SignInRefused, submitSignIn } from './submit-form.js';

// Shorter values are preferences, whose words may be all over the site.
const SESSION_VALUE = /^[^=;]*="?([^;"]{16,1024})/;

const TRIES_OF_A_REQUEST = 8;

/** Signs in through a form, notices when the session is lost, renews it and repeats what was affected. */
export class FormSession implements Session {
  private readonly loginUrl: URL;
  private signedIn: SignedIn | undefined;
  /** Counts sign-ins. A response to a request of an earlier one says nothing of the present. */
  generation = 0;
  private underWay: Promise<unknown> | undefined;
  private proof: SignInProof | undefined;

  /** @param onFailure Stops the scan. A refused password is never tried again. */
  constructor(
    private readonly login: Login,
    private readonly targets: readonly string[],
    private readonly onFailure: (reason: string) => void,
    private readonly onSecrets: (secrets: string[]) => void,
  ) {
    this.loginUrl = new URL(login.url);
  }

  covers(url: URL): boolean {
    return url.origin === this.loginUrl.origin;
  }

  async send(
    request: HttpRequest,
    sendItself: SessionSend,
    sendOther: SessionSend,
    asAnonymous: AnonymousSend,
  ): Promise<HttpResponse> {
    for (let tries = 1; tries <= TRIES_OF_A_REQUEST; tries++) {
      if (this.generation === 0) await this.alone(() => this.signIn(sendOther, asAnonymous));
      while (this.underWay) await this.underWay;
      const generation = this.generation;
      // A response to a lost session may hand out a fresh, anonymous cookie, which must not replace ours.
      const response = await sendItself(request, () => generation === this.generation && !this.underWay);
      if (!this.looksSignedOut(response)) return response;
      if (generation === this.generation) await this.alone(() => this.renewIfLost(sendOther));
      if (generation === this.generation) return response;
    }
    throw new NetError('protocol', 'The session was lost each time that this was asked for');
  }

  /** Runs one sign-in at a time. A concurrent caller waits for the one under way. */
  private alone(work: () => Promise<void>): Promise<unknown> {
    this.underWay ??= work().finally(() => {
      this.underWay = undefined;
    });
    return this.underWay;
  }

  private async renewIfLost(send: SessionSend): Promise<void> {
    const { proof } = this;
    if (proof && !isLikeFirst(await send({ url: proof.url }, () => true), proof.difference))
      await this.signIn(send);
  }

  /** @param asAnonymous Given for the first sign-in, which has to be proven. */
  private async signIn(send: SessionSend, asAnonymous?: AnonymousSend): Promise<void> {
    try {
      const sendOwn = (request: HttpRequest): Promise<HttpResponse> => this.sendToSignIn(request, send);
      this.signedIn = (await submitSignIn(this.login, sendOwn, asAnonymous !== undefined)) ?? this.signedIn;
      if (asAnonymous && this.signedIn) this.proof = await this.prove(this.signedIn, send, asAnonymous);
      this.generation++;
    } catch (error) {
      const isKnown =
        error instanceof SignInRefused || error instanceof NetError || error instanceof RefusedError;
      if (isKnown) this.onFailure(`${SIGN_IN_FAILED}: ${error.message}`);
      throw error;
    }
  }

  private async prove(
    { landing }: SignedIn,
    send: SessionSend,
    asAnonymous: AnonymousSend,
  ): Promise<SignInProof> {
    // The anonymous user loads the form too, to get the cookies that it gives to everyone.
    const cookies = new CookieStore();
    await asAnonymous(this.loginUrl, cookies).catch(() => {});
    const targets = this.targets.flatMap((target) => (URL.canParse(target) ? new URL(target) : []));
    const ended = landing.request.body === undefined ? [redirectOf(landing) ?? landing.url] : [];
    const pages = [...ended, ...targets, new URL('/', this.loginUrl), this.loginUrl].filter((url) =>
      this.covers(url),
    );
    const proof = await proveSignIn(pages, linksOf(landing), {
      asUser: (url) => send({ url }, () => true),
      asAnonymous: (url) => asAnonymous(url, cookies),
    });
    if (proof) return proof;
    throw new SignInRefused(
      'afterwards no page differs from what an anonymous user gets. Check the user name and the password, or give a session with -H',
    );
  }

  private async sendToSignIn(request: HttpRequest, send: SessionSend): Promise<HttpResponse> {
    const response = await send({ ...request, purpose: 'sign-in' }, () => true);
    const values = headerValues(response, 'set-cookie').flatMap(
      (line) => SESSION_VALUE.exec(line)?.[1] ?? [],
    );
    if (values.length > 0) this.onSecrets(values);
    return response;
  }

  /** Only a hint: the proof page is then requested again to decide. */
  private looksSignedOut(response: HttpResponse): boolean {
    const isLoginPage = (url: URL): boolean =>
      url.pathname === this.loginUrl.pathname && url.search.includes(this.loginUrl.search.slice(1));
    if (isLoginPage(response.url)) return false;
    const next = redirectOf(response);
    if (next && isLoginPage(next)) return true;
    const { ofAnonymous, url } = this.proof ?? {};
    const { is } = classify(response, { wall: ofAnonymous });
    if (is === 'sign-in-wall' || is === 'filter') return true;
    if (this.proof && response.url.href === url?.href) return !isLikeFirst(response, this.proof.difference);
    const field = this.signedIn?.passwordField ?? '';
    return (
      response.body.includes(field) &&
      /password/i.test(response.body.toString('latin1', 0, 500_000)) &&
      profileOf(response).passwordField === field
    );
  }
}
