import type { SignInTab } from '../../../../platform/net/browser/sign-in-tab.js';
import type { SignInStep } from '../../../../shared/contracts/sign-in.js';
import { sleep } from '../../../../shared/support/abort.js';
import { listSome } from '../../../../shared/support/text.js';
import { SignInError } from '../../../engine/sign-in-error.js';
import { type Attempt, type Login, namesLoginPage } from '../attempt.js';
import { findLoginPage } from '../submit-form.js';
import { NEEDS_A_CODE, NEEDS_A_USER, saysSignIn } from '../words.js';
import {
  buttonsAfter,
  codeFieldsOf,
  consentOf,
  entriesOf,
  guessesOf,
  nameFieldOf,
  type PasswordForm,
  passwordFormOf,
} from './controls.js';
import type { SignInTraffic } from './traffic.js';
import { type Control, outlineOf, readView, type View } from './view.js';

const POLL_MS = 100;
/** How long a quiet page may take to show what comes next. */
const PATIENCE_MS = 2500;
const MAX_ENTRIES = 5;
const MAX_GUESSES = 12;
const MAX_CONSENTS = 3;
const MAX_TURNS = 30;
/** A refused code may have been used a moment ago, so the next one is tried too. */
const MAX_CODES = 2;

/** Goes through the pages of a sign-in as a person would. It types the password once. */
export class Walk {
  step: SignInStep = 'open';
  hasSentPassword = false;
  private hasSentName = false;
  private isSignInPage: boolean;
  private hasTriedUsualPages = false;
  private codesSent = 0;
  private readonly followed = new Set<string>();
  private readonly guessed = new Set<string>();
  private readonly start: URL;
  /** The page of the last guess, and what it offered before. */
  private guessedAt: URL | undefined;
  private offered = new Set<string>();
  /** The fields that the password's page had already. */
  private besidePassword = new Set<string>();
  private codeField: string | undefined;

  constructor(
    private readonly login: Login,
    private readonly tab: SignInTab,
    private readonly traffic: SignInTraffic,
    private readonly attempt: Attempt,
  ) {
    this.start = new URL(login.url);
    this.isSignInPage = namesLoginPage(login, attempt);
  }

  /** Returns once the password has been sent. */
  async toPassword(): Promise<void> {
    await this.tab.goTo(this.start);
    if (this.traffic.obstacle) this.fail(this.traffic.obstacle);
    this.step = 'form';
    // An application may take long to start.
    await this.until(({ controls }) => controls.length > 0, this.attempt.gate.timeoutMs);
    for (let turn = 0; turn < MAX_TURNS; turn++) {
      const isKnown = (view: View): unknown =>
        passwordFormOf(view, this.isAtSignIn(view)) ?? this.nameFieldIn(view) ?? this.entriesIn(view)[0];
      const view = await this.until(isKnown, this.guessed.size > 0 ? 0 : PATIENCE_MS);
      const form = passwordFormOf(view, this.isAtSignIn(view));
      const field = this.nameFieldIn(view);
      if ((form ?? field) && (await this.reopenIfGuessed(view))) continue;
      if (form) return this.sendPassword(form, view);
      if (field) await this.sendName(field, view);
      else if (this.hasSentName && this.entriesIn(view).length === 0) break;
      else if (!(await this.enter(view)) && !(await this.tryUsualPages()) && !(await this.guess(view))) break;
    }
    const { alert } = await readView(this.tab);
    if (this.hasSentName) this.fail(`the site did not go on to ask for a password${said(alert)}`);
    this.fail(this.noFormFound());
  }

  /** Answers what is asked after the password, and returns when nothing more is. */
  async toEnd(): Promise<void> {
    for (let consents = 0; ; ) {
      const view = await this.until((one) => this.isPastPassword(one), this.patienceMs);
      const code = this.codeFieldsIn(view);
      const consent = this.traffic.returnsTo && consents++ < MAX_CONSENTS ? consentOf(view) : undefined;
      if (code.length > 0) await this.sendCode(code, view);
      else if (!this.isPastPassword(view)) this.fail(this.refusal(view));
      else if (consent && !this.isRefused) await this.submit('provider', () => this.tab.click(consent));
      else if (this.traffic.obstacle) this.fail(this.traffic.obstacle);
      else if (this.isRefused) this.fail(this.refusal(view));
      else return;
    }
  }

  private get patienceMs(): number {
    return this.isRefused ? PATIENCE_MS / 4 : PATIENCE_MS;
  }

  private get isRefused(): boolean {
    const status = this.traffic.verdict?.status ?? 0;
    return status >= 400 && status !== 404;
  }

  private isPastPassword(view: View): boolean {
    const form = passwordFormOf(view);
    return form?.password.name !== this.attempt.form?.passwordField || this.codeFieldsIn(view).length > 0;
  }

  private codeFieldsIn(view: View): Control[] {
    // A form that had its field for the code from the start has been refused whole.
    if (this.step === 'password' && this.codesSent > 0 && passwordFormOf(view)) return [];
    const isAskedAgain = view.controls.some((control) => fieldKeyOf(control) === this.codeField);
    const isExpected = this.attempt.codes !== undefined && (this.codesSent === 0 || isAskedAgain);
    return codeFieldsOf(view, isExpected).filter((field) => !this.besidePassword.has(fieldKeyOf(field)));
  }

  private nameFieldIn(view: View): Control | undefined {
    return this.hasSentName ? undefined : nameFieldOf(view, this.isAtSignIn(view));
  }

  private isAtSignIn({ url }: View): boolean {
    const wasLedHere = url.origin !== this.start.origin || this.traffic.returnsTo !== undefined;
    return this.isSignInPage || this.hasSentName || wasLedHere;
  }

  private entriesIn(view: View): Control[] {
    if (this.followed.size >= MAX_ENTRIES) return [];
    // After the name, only a choice of method is left, and the button that sent it must not be pressed again.
    const entries = entriesOf(view).filter(({ type }) => !this.hasSentName || type !== 'submit');
    return entries.filter((control) => !this.followed.has(keyOf(control)));
  }

  private async enter(view: View): Promise<boolean> {
    const entries = this.entriesIn(view);
    const [entry] = entries;
    if (!entry) return false;
    // "Sign in with" one provider or another: the password must not go to the wrong one.
    const offers = [...new Set(entries.map(({ label }) => label).filter((label) => saysSignIn(label)))];
    if (offers.length > 1 && offers.every((label) => label.split(' ').length > 2)) {
      const ways = listSome(
        offers.map((label) => `"${label}"`),
        4,
      );
      this.fail(
        `the page offers several ways in (${ways}). Give the address of the right one as --login-url`,
      );
    }
    this.followed.add(keyOf(entry));
    this.isSignInPage = true;
    await this.click(entry, 'entering');
    if (this.traffic.obstacle && entries.length === 1) this.fail(this.traffic.obstacle, 'provider');
    return true;
  }

  private async tryUsualPages(): Promise<boolean> {
    if (this.hasTriedUsualPages || namesLoginPage(this.login, this.attempt)) return false;
    this.hasTriedUsualPages = true;
    const page = await findLoginPage(this.start, [], this.attempt);
    this.traffic.begin('loading');
    if (page) await this.tab.goTo(page.url);
    return page !== undefined;
  }

  private async guess(view: View): Promise<boolean> {
    const isElsewhere = this.guessedAt !== undefined && view.url.href !== this.guessedAt.href;
    if (isElsewhere && this.guessedAt) {
      this.traffic.begin('loading');
      await this.tab.goTo(this.guessedAt);
    }
    const here = isElsewhere ? await this.until(({ controls }) => controls.length > 0, PATIENCE_MS) : view;
    const untried = guessesOf(here).filter((control) => !this.guessed.has(keyOf(control)));
    // What the last click has brought up comes first, as the items of a menu.
    const guess =
      untried.find((control) => this.offered.size > 0 && !this.offered.has(keyOf(control))) ?? untried[0];
    if (!guess || this.guessed.size >= MAX_GUESSES || !this.traffic.isOwn(here.url)) return false;
    this.guessedAt = here.url;
    this.offered = new Set(here.controls.map(keyOf));
    this.guessed.add(keyOf(guess));
    await this.click(guess, 'guessing');
    return true;
  }

  /** The way to the form may have told it what to do after the sign-in, in its address or in the tab's history. */
  private async reopenIfGuessed({ url }: View): Promise<boolean> {
    const from = this.guessedAt;
    this.guessedAt = undefined;
    if (!from || from.href === url.href || this.traffic.returnsTo || !this.traffic.isOwn(url)) return false;
    const plain = new URL(url);
    for (const [name, value] of url.searchParams) if (value.includes('/')) plain.searchParams.delete(name);
    this.traffic.begin('loading');
    await this.tab.goTo(plain);
    await this.until(({ controls }) => controls.length > 0, PATIENCE_MS);
    return true;
  }

  private async click(control: Control, activity: 'entering' | 'guessing'): Promise<void> {
    this.traffic.begin(activity);
    // A page that leaves at the click may never say that it was made.
    await this.tab.click(control).catch(() => {});
    await this.tab.settle();
  }

  private async sendName(field: Control, view: View): Promise<void> {
    this.step = 'user';
    if (!this.login.user) this.fail(NEEDS_A_USER);
    this.hasSentName = true;
    await this.tab.fill(field, this.login.user);
    await this.send('user', field, view);
    if (this.traffic.obstacle) this.fail(this.traffic.obstacle);
    await this.until(passwordFormOf, this.patienceMs);
  }

  private async sendPassword({ password, user, code }: PasswordForm, view: View): Promise<void> {
    const { login, attempt, tab } = this;
    if (user?.isRequired && user.isEmpty && !login.user) this.fail(NEEDS_A_USER, 'user');
    this.step = 'password';
    attempt.form = { url: view.url, passwordField: password.name };
    this.besidePassword = new Set(view.controls.map(fieldKeyOf));
    if (user && login.user && (user.isEmpty || !this.hasSentName)) await tab.fill(user, login.user);
    if (code[0]?.isRequired && !attempt.codes) this.fail(NEEDS_A_CODE, 'code');
    await tab.fill(password, login.password);
    if (code.length > 0 && attempt.codes) await this.fillCode(code, await attempt.codes.next());
    // From here on it counts as sent, unless nothing at all has left.
    this.hasSentPassword = true;
    this.hasSentPassword = await this.send('password', password, view, login.password);
    if (!this.hasSentPassword) this.fail(this.traffic.obstacle ?? this.nothingSent(await readView(tab)));
  }

  private async sendCode(fields: Control[], view: View): Promise<void> {
    const { codes } = this.attempt;
    const [first] = fields;
    this.step = 'code';
    if (!codes || !first) this.fail(NEEDS_A_CODE);
    this.codeField = fieldKeyOf(first);
    if (this.codesSent >= MAX_CODES)
      this.fail(`the site asked for it again${said(view.alert)}; check its secret`);
    const code = await codes.next();
    // Some pages send the code at its last digit.
    this.traffic.begin('submitting', code);
    await this.fillCode(fields, code);
    await this.tab.settle();
    if (this.traffic.submissions === 0) await this.send('code', fields.at(-1) ?? first, view, code);
    await this.until((one) => this.codeFieldsIn(one).length === 0, this.patienceMs);
  }

  private async fillCode(fields: Control[], code: string): Promise<void> {
    this.codesSent++;
    for (const [at, field] of fields.entries()) {
      const filling = this.tab.fill(field, fields.length > 1 ? code.charAt(at) : code);
      await (at === fields.length - 1 ? filling.catch(() => {}) : filling);
    }
  }

  /** Presses Enter or the button, and the other only if nothing came of that. Says whether anything did. */
  private async send(step: SignInStep, field: Control, view: View, secret?: string): Promise<boolean> {
    const [button] = buttonsAfter(view, field);
    const enter = (): Promise<void> => this.tab.pressEnterIn(field);
    const ways = button ? [enter, () => this.tab.click(button)] : [enter];
    const before = fieldsOf(view);
    this.traffic.begin('submitting', secret);
    this.step = step;
    for (const way of button?.type === 'submit' ? ways : ways.toReversed()) {
      await way().catch(() => {});
      const deadline = performance.now() + PATIENCE_MS / 2;
      do {
        await this.tab.settle();
        await this.traffic.answered();
        if (this.traffic.submissions > 0) return true;
        if (this.traffic.obstacle) return false;
        if (fieldsOf(await readView(this.tab)) !== before) return true;
      } while (performance.now() < deadline);
    }
    return false;
  }

  private async submit(step: SignInStep, action: () => Promise<void>): Promise<void> {
    this.step = step;
    this.traffic.begin('submitting');
    await action().catch(() => {});
    await this.tab.settle();
  }

  /** The view, once it has stopped changing and passes the test, or has been quiet for that long without. */
  private async until(test: (view: View) => unknown, patienceMs: number): Promise<View> {
    const startedAt = performance.now();
    let [changedAt, outline] = [startedAt, ''];
    for (;;) {
      await this.traffic.answered();
      await this.tab.settle();
      const [view, now] = [await readView(this.tab), performance.now()];
      const isSteady = !view.isLoading && outlineOf(view) === outline;
      if (isSteady && (test(view) || now - changedAt >= patienceMs)) return view;
      if (now - startedAt > patienceMs + this.attempt.gate.timeoutMs) return view;
      if (!isSteady) [changedAt, outline] = [now, outlineOf(view)];
      else await sleep(POLL_MS, this.attempt.gate.signal);
    }
  }

  private refusal({ alert }: View): string {
    const what = this.isRefused
      ? `answered ${this.traffic.verdict?.status}`
      : 'showed its sign-in form again';
    const advice = this.step === 'code' ? 'its secret' : 'the user name and the password';
    return this.traffic.obstacle ?? `the site ${what}${said(alert)}; check ${advice}`;
  }

  private nothingSent({ alert }: View): string {
    return `the page did not send the form${said(alert)}${this.missing}. If it asks for more, sign in by hand and give the session with --storage-state`;
  }

  private noFormFound(): string {
    const status = this.traffic.responses.findLast(({ kind }) => kind === 'page')?.response.status ?? 200;
    const answered =
      status >= 400 && this.followed.size + this.guessed.size === 0 ? ` (status ${status})` : '';
    return `${this.login.url}${answered} has no sign-in form and leads to none${this.missing}. Give its page as --login-url`;
  }

  private get missing(): string {
    const origins = [...this.traffic.missed];
    return origins.length > 0 ? ` (it may need ${listSome(origins, 3)}, which --scope would allow)` : '';
  }

  private fail(message: string, step = this.step): never {
    throw new SignInError(step, message);
  }
}

function keyOf({ label, hints, href }: Control): string {
  return `${label || hints} ${href}`;
}

function fieldKeyOf({ type, name, label }: Control): string {
  return `${type} ${name} ${label}`;
}

function fieldsOf({ url, controls }: View): string {
  const fields = controls.filter(({ type }) => !['submit', 'button', 'link'].includes(type));
  return JSON.stringify([url.href, fields.map(({ type, name }) => [type, name])]);
}

function said(alert: string): string {
  return alert === '' ? '' : ` ("${alert.replaceAll('"', "'")}")`;
}
