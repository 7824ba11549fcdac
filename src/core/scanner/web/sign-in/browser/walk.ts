import type { Attempt, Login } from '../attempt.js';
import { NEEDS_A_CODE, NEEDS_A_USER } from '../words.js';
import { codeFieldsOf, consentOf, nameFieldOf, type PasswordForm, passwordFormOf } from './controls.js';
import { type Driver, PATIENCE_MS } from './driver.js';
import { FormSearch } from './form-search.js';
import { type Control, readView, type View } from './view.js';

const MAX_CONSENTS = 3;
const MAX_TURNS = 30;
/** A refused code may have been used a moment ago, so the next one is tried too. */
const MAX_CODES = 2;

/** Goes through the pages of a sign-in as a person would. It types the password once. */
export class Walk {
  hasSentPassword = false;
  private readonly search: FormSearch;
  private codesSent = 0;
  /** The fields that the password's page had already. */
  private besidePassword = new Set<string>();
  private codeField: string | undefined;

  constructor(
    private readonly login: Login,
    private readonly driver: Driver,
    private readonly attempt: Attempt,
  ) {
    this.search = new FormSearch(login, driver, attempt);
  }

  /** Returns once the password has been sent. */
  async toPassword(): Promise<void> {
    await this.driver.open(new URL(this.login.url));
    if (this.driver.traffic.obstacle) this.driver.fail(this.driver.traffic.obstacle);
    this.driver.step = 'form';
    // An application may take long to start.
    await this.driver.untilDrawn(this.attempt.gate.timeoutMs);
    for (let turn = 0; turn < MAX_TURNS; turn++) {
      const isKnown = (view: View): unknown =>
        passwordFormOf(view, this.search.isAtSignIn(view)) ??
        this.nameFieldIn(view) ??
        this.search.entriesIn(view)[0];
      const view = await this.driver.until(isKnown, this.search.hasGuessed ? 0 : PATIENCE_MS);
      const form = passwordFormOf(view, this.search.isAtSignIn(view));
      const field = this.nameFieldIn(view);
      if ((form ?? field) && (await this.search.reopenIfGuessed(view))) continue;
      if (form) return this.sendPassword(form, view);
      if (field) await this.sendName(field, view);
      else if (this.search.isPastName && this.search.entriesIn(view).length === 0) break;
      else if (!(await this.search.goOn(view))) break;
    }
    const { alert } = await readView(this.driver.tab);
    if (this.search.isPastName)
      this.driver.fail(`the site did not go on to ask for a password${said(alert)}`);
    this.driver.fail(this.search.noFormFound());
  }

  /** Answers what is asked after the password, and returns when nothing more is. */
  async toEnd(): Promise<void> {
    for (let consents = 0; ; ) {
      const view = await this.driver.until((one) => this.isPastPassword(one), this.patienceMs);
      const code = this.codeFieldsIn(view);
      const consent =
        this.driver.traffic.returnsTo && consents++ < MAX_CONSENTS ? consentOf(view) : undefined;
      if (code.length > 0) await this.sendCode(code, view);
      else if (!this.isPastPassword(view)) this.driver.fail(this.refusal(view));
      else if (consent && !this.isRefused)
        await this.driver.submit('provider', () => this.driver.tab.click(consent));
      else if (this.driver.traffic.obstacle) this.driver.fail(this.driver.traffic.obstacle);
      else if (this.isRefused) this.driver.fail(this.refusal(view));
      else return;
    }
  }

  private get patienceMs(): number {
    return this.isRefused ? PATIENCE_MS / 4 : PATIENCE_MS;
  }

  private get isRefused(): boolean {
    const status = this.driver.traffic.verdict?.status ?? 0;
    return status >= 400 && status !== 404;
  }

  private isPastPassword(view: View): boolean {
    const form = passwordFormOf(view);
    return form?.password.name !== this.attempt.form?.passwordField || this.codeFieldsIn(view).length > 0;
  }

  private codeFieldsIn(view: View): Control[] {
    // A form that had its field for the code from the start has been refused whole.
    if (this.driver.step === 'password' && this.codesSent > 0 && passwordFormOf(view)) return [];
    const isAskedAgain = view.controls.some((control) => fieldKeyOf(control) === this.codeField);
    const isExpected = this.attempt.codes !== undefined && (this.codesSent === 0 || isAskedAgain);
    return codeFieldsOf(view, isExpected).filter((field) => !this.besidePassword.has(fieldKeyOf(field)));
  }

  private nameFieldIn(view: View): Control | undefined {
    return this.search.isPastName ? undefined : nameFieldOf(view, this.search.isAtSignIn(view));
  }

  private async sendName(field: Control, view: View): Promise<void> {
    this.driver.step = 'user';
    if (!this.login.user) this.driver.fail(NEEDS_A_USER);
    this.search.isPastName = true;
    await this.driver.tab.fill(field, this.login.user);
    await this.driver.send('user', field, view);
    if (this.driver.traffic.obstacle) this.driver.fail(this.driver.traffic.obstacle);
    await this.driver.until(passwordFormOf, this.patienceMs);
  }

  private async sendPassword({ password, user, code }: PasswordForm, view: View): Promise<void> {
    const { login, attempt } = this;
    const { tab } = this.driver;
    if (user?.isRequired && user.isEmpty && !login.user) this.driver.fail(NEEDS_A_USER, 'user');
    this.driver.step = 'password';
    attempt.form = { url: view.url, passwordField: password.name };
    this.besidePassword = new Set(view.controls.map(fieldKeyOf));
    if (user && login.user && (user.isEmpty || !this.search.isPastName)) await tab.fill(user, login.user);
    if (code[0]?.isRequired && !attempt.codes) this.driver.fail(NEEDS_A_CODE, 'code');
    await tab.fill(password, login.password);
    if (code.length > 0 && attempt.codes) await this.fillCode(code, await attempt.codes.next());
    // From here on it counts as sent, unless nothing at all has left.
    this.hasSentPassword = true;
    this.hasSentPassword = await this.driver.send('password', password, view, login.password);
    if (!this.hasSentPassword)
      this.driver.fail(this.driver.traffic.obstacle ?? this.nothingSent(await readView(tab)));
  }

  private async sendCode(fields: Control[], view: View): Promise<void> {
    const { codes } = this.attempt;
    const [first] = fields;
    this.driver.step = 'code';
    if (!codes || !first) this.driver.fail(NEEDS_A_CODE);
    this.codeField = fieldKeyOf(first);
    if (this.codesSent >= MAX_CODES)
      this.driver.fail(`the site asked for it again${said(view.alert)}; check its secret`);
    const code = await codes.next();
    // Some pages send the code at its last digit.
    this.driver.traffic.begin('submitting', code);
    await this.fillCode(fields, code);
    await this.driver.tab.settle();
    if (this.driver.traffic.submissions === 0)
      await this.driver.send('code', fields.at(-1) ?? first, view, code);
    await this.driver.until((one) => this.codeFieldsIn(one).length === 0, this.patienceMs);
  }

  private async fillCode(fields: Control[], code: string): Promise<void> {
    this.codesSent++;
    for (const [at, field] of fields.entries()) {
      const filling = this.driver.tab.fill(field, fields.length > 1 ? code.charAt(at) : code);
      await (at === fields.length - 1 ? filling.catch(() => {}) : filling);
    }
  }

  private refusal({ alert }: View): string {
    const what = this.isRefused
      ? `answered ${this.driver.traffic.verdict?.status}`
      : 'showed its sign-in form again';
    const advice = this.driver.step === 'code' ? 'its secret' : 'the user name and the password';
    return this.driver.traffic.obstacle ?? `the site ${what}${said(alert)}; check ${advice}`;
  }

  private nothingSent({ alert }: View): string {
    return `the page did not send the form${said(alert)}${this.driver.missing}. If it asks for more, sign in by hand and give the session with --storage-state`;
  }
}

function fieldKeyOf({ type, name, label }: Control): string {
  return `${type} ${name} ${label}`;
}

function said(alert: string): string {
  return alert === '' ? '' : ` ("${alert.replaceAll('"', "'")}")`;
}
