import { EXIT } from './exit.js';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGBREAK'] as const;

// Under "npm start" one Ctrl-C arrives twice: from the terminal and from npm.
const SAME_KEYPRESS_MS = 1000;

/** Runs `work` with a signal that Ctrl-C aborts, so that it can shut down gracefully. A second Ctrl-C exits. */
export async function interruptible<Result>(work: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
  const controller = new AbortController();
  let firstAt: number | undefined;
  const interrupt = (): void => {
    firstAt ??= performance.now();
    if (performance.now() - firstAt > SAME_KEYPRESS_MS) process.exit(EXIT.interrupted);
    controller.abort();
  };

  for (const signal of SIGNALS) process.on(signal, interrupt);
  try {
    return await work(controller.signal);
  } finally {
    // After an interrupt the handler stays, or the duplicate SIGINT would kill the process while it exits.
    if (firstAt === undefined) for (const signal of SIGNALS) process.off(signal, interrupt);
  }
}
