import { NetError, RefusedError } from '../../../platform/net/errors.js';
import { destinationOf } from '../../../platform/net/host.js';
import type { SendOptions } from '../../../platform/net/http/send-options.js';
import type { HttpRequest, HttpResponse } from '../../../platform/net/http-message.js';
import { WRITE_REASONS } from '../../../shared/catalogue/writes.js';
import type { Unit } from '../../engine/step.js';
import { isBusy } from '../classifier/classify.js';

/** Each failure adds one to a score and each response lowers it a little, so a server that mostly stalls is given up too. */
const FAILURE_BUDGET = { failures: 12, forgivenByResponse: 0.25 };

/** Asks for guessed paths, and notices when the server is no longer worth asking. */
export class Requester {
  lastFailure: string | undefined;
  private failureScore = 0;
  private isExhausted = false;

  constructor(private readonly unit: Unit) {}

  get hasGivenUp(): boolean {
    return this.isExhausted;
  }

  /** Why a URL must not be guessed at, if it must not. */
  objectionTo(url: URL): string | undefined {
    const { write } = this.unit.http.classify({ url });
    return this.unit.scope.check(destinationOf(url))?.reason ?? (write && WRITE_REASONS[write]);
  }

  /** Throws `NetError` unless the server itself has answered. */
  async ask(request: HttpRequest, options: SendOptions): Promise<HttpResponse> {
    if (this.isExhausted) throw new NetError('unreachable', 'The server has stopped answering');
    try {
      const response = await this.unit.http.send(request, { isGuess: true, ...options });
      if (isBusy(response)) {
        throw new NetError('unreachable', `The server answered ${response.status}`);
      }
      if (response.cut !== null && response.body.length === 0) throw new NetError('timeout', response.cut);
      this.failureScore = Math.max(0, this.failureScore - FAILURE_BUDGET.forgivenByResponse);
      return response;
    } catch (error) {
      if (error instanceof NetError) {
        this.lastFailure = error.message;
        this.isExhausted ||= ++this.failureScore >= FAILURE_BUDGET.failures;
      }
      throw error;
    }
  }
}

/** A failure of one path, after which the others are still worth trying. */
export function isPathFailure(error: unknown): error is NetError | RefusedError {
  return error instanceof NetError || error instanceof RefusedError;
}
