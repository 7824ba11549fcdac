import { SIGN_IN_FAILED } from '../contracts/scan.js';
import { NetError, RefusedError } from '../net/errors.js';
import { SIGN_IN_PATH } from '../net/http/doors.js';
import { type HttpReply, type HttpRequest, headerValues, isRedirect, redirectOf } from '../net/http/reply.js';
import type { Session, SessionSend } from '../net/http/session.js';
import { type Login, type SignedIn, SignInRefused, submitSignIn } from './submit-form.js';

// Shorter values are preferences, whose words may be all over the site.
const SESSION_VALUE = /^[^=;]*="?([^;"]{16,1024})/;

const TRIES_OF_A_REQUEST = 8;
// Until a page is known to need the session, only signing in again shows whether it was lost.
const MOST_BLIND_RENEWALS = 10;

/** Signs in through a form, notices when the session is lost, renews it and repeats what was affected. */
export class FormSession implements Session {
  private readonly loginUrl: URL;
  private signedIn: SignedIn | undefined;
  /** Counts sign-ins. A reply to a request of an earlier one says nothing of the present. */
  generation = 0;
  private underWay: Promise<unknown> | undefined;
  /** A page that is open with the session and shut without. */
  private proof: URL | undefined;
  private blindRenewals = 0;

  /** @param onFailure Stops the scan. A refused password is never tried again. */
  constructor(
    private readonly login: Login,
    private readonly onFailure: (reason: string) => void,
    private readonly onSecrets: (secrets: string[]) => void,
  ) {
    this.loginUrl = new URL(login.url);
  }

  covers(url: URL): boolean {
    return url.origin === this.loginUrl.origin;
  }

  async send(request: HttpRequest, sendItself: SessionSend, sendOther: SessionSend): Promise<HttpReply> {
    for (let tries = 1; tries <= TRIES_OF_A_REQUEST; tries++) {
      if (this.generation === 0) await this.alone(() => this.signIn(sendOther));
      while (this.underWay) await this.underWay;
      const generation = this.generation;
      // A reply to a lost session may hand out a fresh, anonymous cookie, which must not replace ours.
      const reply = await sendItself(request, () => generation === this.generation && !this.underWay);
      if (!this.looksSignedOut(reply)) {
        if (tries > 1 && reply.status < 300 && (request.method ?? 'GET') === 'GET')
          this.proof ??= request.url;
        return reply;
      }
      if (tries > 1 && !this.proof && generation === this.generation) return reply;
      if (generation === this.generation) await this.alone(() => this.renewIfLost(sendOther));
      if (generation === this.generation) return reply;
    }
    throw new NetError('protocol', 'The session was lost each time that this was asked for');
  }

  /** Whoever comes while it runs waits for it instead. */
  private alone(work: () => Promise<void>): Promise<unknown> {
    this.underWay ??= work().finally(() => {
      this.underWay = undefined;
    });
    return this.underWay;
  }

  private async renewIfLost(send: SessionSend): Promise<void> {
    const isLost = this.proof
      ? this.looksSignedOut(await send({ url: this.proof }, () => true))
      : this.blindRenewals++ < MOST_BLIND_RENEWALS;
    if (isLost) await this.signIn(send);
  }

  private async signIn(send: SessionSend): Promise<void> {
    try {
      const isFirst = this.generation === 0;
      this.signedIn =
        (await submitSignIn(this.login, (request) => this.sendToSignIn(request, send), isFirst)) ??
        this.signedIn;
      this.generation++;
      const landing = isFirst ? this.signedIn?.landing : undefined;
      if (landing && this.looksSignedOut(await send({ url: landing, isAnonymous: true }, () => false)))
        this.proof = landing;
    } catch (error) {
      const isKnown =
        error instanceof SignInRefused || error instanceof NetError || error instanceof RefusedError;
      if (isKnown) this.onFailure(`${SIGN_IN_FAILED}: ${error.message}`);
      throw error;
    }
  }

  private async sendToSignIn(request: HttpRequest, send: SessionSend): Promise<HttpReply> {
    const reply = await send(request, () => true);
    const values = headerValues(reply, 'set-cookie').flatMap((line) => SESSION_VALUE.exec(line)?.[1] ?? []);
    if (values.length > 0) this.onSecrets(values);
    return reply;
  }

  private looksSignedOut(reply: HttpReply): boolean {
    const isLoginPage = (url: URL): boolean =>
      url.pathname === this.loginUrl.pathname && url.search.includes(this.loginUrl.search.slice(1));
    if (isLoginPage(reply.url)) return false;
    if (reply.status === 401 || reply.status === 403) return true;
    if (isRedirect(reply)) {
      const next = redirectOf(reply);
      return next !== undefined && (isLoginPage(next) || SIGN_IN_PATH.test(next.pathname));
    }
    const inputs =
      reply.body
        .toString('latin1', 0, 500_000)
        .match(/<input\b[^<>]{0,500}type\s*=\s*["']?password[^<>]{0,500}/gi) ?? [];
    return inputs.length === 1 && inputs[0].includes(this.signedIn?.passwordField ?? '');
  }
}
