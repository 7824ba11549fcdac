/** Ends one exchange early. An `AbortSignal` is made only on demand, as it is costly beside a small request. */
export class Cancellation {
  reason: Error | undefined;
  private listener: ((reason: Error) => void) | undefined;
  private controller: AbortController | undefined;

  get signal(): AbortSignal {
    this.controller ??= new AbortController();
    if (this.reason) this.controller.abort(this.reason);
    return this.controller.signal;
  }

  /** Replaces any earlier listener. */
  listen(listener: (reason: Error) => void): void {
    this.listener = listener;
    if (this.reason) listener(this.reason);
  }

  cancel(reason: Error): void {
    if (this.reason) return;
    this.reason = reason;
    this.listener?.(reason);
    this.controller?.abort(reason);
  }
}
