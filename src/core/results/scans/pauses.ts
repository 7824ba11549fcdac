const TICK_MS = 500;
const MIN_PAUSE_MS = 3000;

/** Grows while the process does not work. */
function idleMs(): number {
  const { user, system } = process.cpuUsage();
  return performance.now() - (user + system) / 1000;
}

/** Measures how long this process stands still, as after Ctrl-Z or in a suspended machine. */
export class Pauses {
  private pausedMs = 0;
  private idleMsAtTick = idleMs();
  private readonly timer = setInterval(() => this.totalMs(), TICK_MS).unref();

  totalMs(): number {
    const gap = idleMs() - this.idleMsAtTick;
    if (gap > MIN_PAUSE_MS) this.pausedMs += Math.floor(gap);
    this.idleMsAtTick += gap;
    return this.pausedMs;
  }

  stop(): void {
    clearInterval(this.timer);
  }
}
