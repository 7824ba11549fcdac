import { Semaphore } from '../../../shared/support/semaphore.js';
import type { Unit } from '../../engine/step.js';
import type { RequestTemplate } from '../requests/request-template.js';

/** The experiment sends a form twice more, which pays only where tokens are needed this often. */
const SENDS_BEFORE_AN_EXPERIMENT = 4;
const MAX_EXPERIMENTS = 3;

const turnsByScan = new WeakMap<Unit['gate'], Map<string, TokenTurns>>();

interface TurnOptions {
  unit: Unit;
  signal: AbortSignal | undefined;
  /** Whether a token outlasts the loading and sending of a form. Undefined if this form cannot show it. */
  doTokensLast: (() => Promise<boolean | undefined>) | undefined;
}

/**
 * Keeps a CSRF token valid from the loading of its form to the sending, in the scan's session with one origin.
 * Each form takes its own turns. Until tokens are shown to last, any page load may void one, so nothing else is sent.
 */
export class TokenTurns {
  private readonly ofForms = new Map<string, Semaphore>();
  private readonly ofOrigin = new Semaphore(1);
  private tokensLast: boolean | undefined;
  private sends = 0;
  private experiments = 0;

  static of({ url }: RequestTemplate, { gate }: Unit): TokenTurns {
    const { origin } = new URL(url);
    const byOrigin = turnsByScan.get(gate) ?? new Map<string, TokenTurns>();
    const turns = byOrigin.get(origin) ?? new TokenTurns();
    turnsByScan.set(gate, byOrigin.set(origin, turns));
    return turns;
  }

  async take<Result>(
    form: RequestTemplate,
    loadAndSend: () => Promise<Result>,
    { unit, signal = unit.signal, doTokensLast }: TurnOptions,
  ): Promise<Result> {
    const key = `${form.formOn} ${form.method} ${new URL(form.url).pathname}`;
    const ofForm = this.ofForms.get(key) ?? new Semaphore(1);
    this.ofForms.set(key, ofForm);
    const releases = [await ofForm.acquire(signal)];
    try {
      if (!this.tokensLast) releases.push(await this.ofOrigin.acquire(signal));
      if (this.tokensLast) {
        releases[1]?.();
        return await loadAndSend();
      }
      const work = async (): Promise<Result> => {
        if (doTokensLast && this.isExperimentDue()) this.tokensLast = await doTokensLast();
        return loadAndSend();
      };
      return await unit.alone(new URL(form.url), work, signal);
    } finally {
      for (const release of releases) release();
    }
  }

  private isExperimentDue(): boolean {
    const isOpen = this.tokensLast === undefined && ++this.sends > SENDS_BEFORE_AN_EXPERIMENT;
    return isOpen && this.experiments++ < MAX_EXPERIMENTS;
  }
}
