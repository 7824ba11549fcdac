import { listSome } from '../../../../shared/support/text.js';
import { type Attempt, type Login, namesLoginPage } from '../attempt.js';
import { findLoginPage } from '../submit-form.js';
import { saysSignIn } from '../words.js';
import { entriesOf, guessesOf } from './controls.js';
import type { Driver } from './driver.js';
import type { Control, View } from './view.js';

const MAX_ENTRIES = 5;
const MAX_GUESSES = 12;

/** Looks for the way to a sign-in's form: by controls that say so, then at the usual pages, and then by guessing. */
export class FormSearch {
  /** The user's name has been sent. */
  isPastName = false;
  private isSignInPage: boolean;
  private hasTriedUsualPages = false;
  private readonly followed = new Set<string>();
  private readonly guessed = new Set<string>();
  private readonly start: URL;
  /** The page of the last guess, and what it offered before. */
  private guessedAt: URL | undefined;
  private offered = new Set<string>();

  constructor(
    private readonly login: Login,
    private readonly driver: Driver,
    private readonly attempt: Attempt,
  ) {
    this.start = new URL(login.url);
    this.isSignInPage = namesLoginPage(login, attempt);
  }

  get hasGuessed(): boolean {
    return this.guessed.size > 0;
  }

  /** Takes one step towards the form. False if nothing is left to try. */
  async goOn(view: View): Promise<boolean> {
    return (await this.enter(view)) || (await this.tryUsualPages()) || this.guess(view);
  }

  isAtSignIn({ url }: View): boolean {
    const wasLedHere = url.origin !== this.start.origin || this.driver.traffic.returnsTo !== undefined;
    return this.isSignInPage || this.isPastName || wasLedHere;
  }

  noFormFound(): string {
    const status =
      this.driver.traffic.responses.findLast(({ kind }) => kind === 'page')?.response.status ?? 200;
    const answered =
      status >= 400 && this.followed.size + this.guessed.size === 0 ? ` (status ${status})` : '';
    return `${this.login.url}${answered} has no sign-in form and leads to none${this.driver.missing}. Give its page as --login-url`;
  }

  entriesIn(view: View): Control[] {
    if (this.followed.size >= MAX_ENTRIES) return [];
    // After the name, only a choice of method is left, and the button that sent it must not be pressed again.
    const entries = entriesOf(view).filter(({ type }) => !this.isPastName || type !== 'submit');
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
      this.driver.fail(
        `the page offers several ways in (${ways}). Give the address of the right one as --login-url`,
      );
    }
    this.followed.add(keyOf(entry));
    this.isSignInPage = true;
    await this.driver.click(entry, 'entering');
    if (this.driver.traffic.obstacle && entries.length === 1)
      this.driver.fail(this.driver.traffic.obstacle, 'provider');
    return true;
  }

  private async tryUsualPages(): Promise<boolean> {
    if (this.hasTriedUsualPages || namesLoginPage(this.login, this.attempt)) return false;
    this.hasTriedUsualPages = true;
    const page = await findLoginPage(this.start, [], this.attempt);
    if (page) await this.driver.open(page.url);
    return page !== undefined;
  }

  private async guess(view: View): Promise<boolean> {
    const isElsewhere = this.guessedAt !== undefined && view.url.href !== this.guessedAt.href;
    if (isElsewhere && this.guessedAt) await this.driver.open(this.guessedAt);
    const here = isElsewhere ? await this.driver.untilDrawn() : view;
    const untried = guessesOf(here).filter((control) => !this.guessed.has(keyOf(control)));
    // What the last click has brought up comes first, as the items of a menu.
    const guess =
      untried.find((control) => this.offered.size > 0 && !this.offered.has(keyOf(control))) ?? untried[0];
    if (!guess || this.guessed.size >= MAX_GUESSES || !this.driver.traffic.isOwn(here.url)) return false;
    this.guessedAt = here.url;
    this.offered = new Set(here.controls.map(keyOf));
    this.guessed.add(keyOf(guess));
    await this.driver.click(guess, 'guessing');
    return true;
  }

  /** The way to the form may have told it what to do after the sign-in, in its address or in the tab's history. */
  async reopenIfGuessed({ url }: View): Promise<boolean> {
    const from = this.guessedAt;
    this.guessedAt = undefined;
    if (!from || from.href === url.href || this.driver.traffic.returnsTo || !this.driver.traffic.isOwn(url))
      return false;
    const plain = new URL(url);
    for (const [name, value] of url.searchParams) if (value.includes('/')) plain.searchParams.delete(name);
    await this.driver.open(plain);
    await this.driver.untilDrawn();
    return true;
  }
}

function keyOf({ label, hints, href }: Control): string {
  return `${label || hints} ${href}`;
}
