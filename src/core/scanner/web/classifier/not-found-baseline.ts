import { addsSlash } from '../pages/folders.js';
import type { GuessedResponse } from './guessed-response.js';

const MAX_SAMPLES = 12;

/** The responses to names that do not exist. */
export class NotFoundBaseline {
  private readonly tolerance: number;

  constructor(private readonly samples: GuessedResponse[]) {
    const distances = samples.flatMap((sample) => samples.map((other) => sample.distanceTo(other)));
    this.tolerance = 1.5 * Math.max(...distances.filter(Number.isFinite));
  }

  explains(guess: GuessedResponse): boolean {
    return this.samples.some((sample) => this.confuses(sample, guess));
  }

  confuses(one: GuessedResponse, other: GuessedResponse): boolean {
    return one.distanceTo(other) <= this.tolerance;
  }

  hasStatus(status: number): boolean {
    return this.samples.some((sample) => sample.status === status);
  }

  get alwaysAddsSlash(): boolean {
    return this.samples.every(({ response }) => addsSlash(response));
  }

  learn(guess: GuessedResponse): void {
    if (this.samples.length < MAX_SAMPLES) this.samples.push(guess);
  }
}
